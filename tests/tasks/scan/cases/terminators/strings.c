#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *copy_Bad122(const char *s) { char *r = malloc(strlen(s)); return r ? strcpy(r, s) : r; }
char *copy_Ok(const char *s) { char *r = malloc(strlen(s) + 1); return r ? strcpy(r, s) : r; }
char *other_string_Ok(const char *s, const char *part) { char *r = malloc(strlen(s)); return r ? strcpy(r, part) : r; }
char *path_Bad122(const char *a, const char *b) { char *r = malloc(strlen(a) + strlen(b) + 1); if (r) sprintf(r, "%s/%s", a, b); return r; }
char *path_Ok(const char *a, const char *b) { char *r = malloc(strlen(a) + strlen(b) + 2); if (r) sprintf(r, "%s/%s", a, b); return r; }
char *suffix_Bad122(const char *s) { char *r = malloc(strlen(s) + 4); if (r) { strcpy(r, s); strcat(r, ".bak"); } return r; }
char *either_Ok(const char *s, int old) {
    char *r = malloc(strlen(s) + 3);
    if (!r) return r;
    strcpy(r, s);
    if (old) strcat(r, ".o"); else strcat(r, ".a");
    return r;
}
