#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct unit { const char *name; int factor; };
static struct unit units[] = {{"km", 1000}, {"m", 1}};
static struct unit *unit_named(const char *name) {
    for (int i = 0; i < 2; i++) if (!strcmp(units[i].name, name)) return &units[i];
    return NULL;
}

void separator_Bad476(FILE *in) { char line[80]; if (fgets(line, 80, in)) *strchr(line, ':') = 0; }
int after_separator_Bad476(FILE *in) { char line[80]; return fgets(line, 80, in) ? atoi(strchr(line, ':') + 1) : 0; }
void separator_Ok(FILE *in) { char line[80], *at; if (fgets(line, 80, in) && (at = strchr(line, ':'))) *at = 0; }
void own_text_Ok(void) { char text[] = "a:b"; *strchr(text, ':') = 0; }
void approved_Ok(FILE *in) { char line[80]; if (fgets(line, 80, in) && !strncmp(line, "a:", 2)) *strchr(line, ':') = 0; }
size_t variable_Bad476(void) { return strlen(getenv("EDITOR")); }
size_t asked_twice_Ok(void) { return getenv("EDITOR") ? strlen(getenv("EDITOR")) : 0; }
int user_Bad476(const char *name) { return getpwnam(name)->pw_uid; }
int table_Bad476(FILE *in) { char line[80]; return fgets(line, 80, in) ? unit_named(line)->factor : 0; }
int known_key_Ok(void) { return unit_named("km")->factor; }
