#include <stdio.h>
#include <string.h>

void settings_put(const char *key, const char *value);

int load_settings(void)
{
    char line[200];
    FILE *f = fopen("/etc/station/station.conf", "r");

    if (f == NULL)
        return -1;
    while (fgets(line, sizeof line, f) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0] == '#' || line[0] == '\0')
            continue;
        char *sep = strchr(line, '=');
        *sep = '\0';
        settings_put(line, sep + 1);
    }
    fclose(f);
    return 0;
}
