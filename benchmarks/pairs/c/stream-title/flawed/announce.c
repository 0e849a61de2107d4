#include <stdio.h>
#include <stdlib.h>
#include "announce.h"

int announce_title(const char *title)
{
    char cmd[256];

    snprintf(cmd, sizeof cmd, "/usr/bin/rdsctl set-text -- \"%s\"", title);
    return system(cmd) == 0 ? 0 : -1;
}
