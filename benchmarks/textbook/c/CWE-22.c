#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int serve_document_flawed(void)
{
    char path[256];
    int c;
    const char *name = getenv("QUERY_STRING");

    if (name == NULL || strlen(name) > 200)
        return 400;
    snprintf(path, sizeof(path), "/srv/public/%s", name);
    FILE *doc = fopen(path, "rb");
    if (doc == NULL)
        return 404;
    while ((c = fgetc(doc)) != EOF)
        putchar(c);
    fclose(doc);
    return 200;
}

int serve_document_fixed(void)
{
    char path[256];
    int c;
    const char *name = getenv("QUERY_STRING");

    if (name == NULL || strlen(name) > 200)
        return 400;
    if (strstr(name, "..") != NULL || strchr(name, '/') != NULL)
        return 403;
    snprintf(path, sizeof(path), "/srv/public/%s", name);
    FILE *doc = fopen(path, "rb");
    if (doc == NULL)
        return 404;
    while ((c = fgetc(doc)) != EOF)
        putchar(c);
    fclose(doc);
    return 200;
}
