#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *skip_blanks(char *s)
{
    while (isspace((unsigned char)*s))
        s++;
    return s;
}

int print_tag(const char *raw)
{
    char *tag = strdup(raw);

    if (tag == NULL)
        return -1;
    tag[strcspn(tag, ";")] = '\0';
    puts(skip_blanks(tag));
    free(tag);
    return 0;
}
