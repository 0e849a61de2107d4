#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *new_label(const char *run, const char *lane)
{
    size_t size = strlen(run) + strlen(lane) + 1;
    return calloc(size, 1);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    char *label = new_label(argv[1], argv[2]);
    if (label == NULL)
        return 1;
    strcpy(label, argv[1]);
    strcat(label, ":");
    strcat(label, argv[2]);
    puts(label);
    free(label);
    return 0;
}
