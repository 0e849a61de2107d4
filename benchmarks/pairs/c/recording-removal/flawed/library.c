#include <stdio.h>
#include <unistd.h>
#include "library.h"

int library_remove(const char *id)
{
    char path[300];
    int n = snprintf(path, sizeof path, "/srv/dvr/recordings/%s", id);

    if (n < 0 || (size_t)n >= sizeof path)
        return -1;
    return unlink(path);
}
