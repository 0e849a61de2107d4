#include <stdio.h>
#include "thermal.h"

int thermal_read(int *millidegrees)
{
    FILE *f = fopen("/sys/class/thermal/thermal_zone0/temp", "r");

    if (f == NULL)
        return -1;
    int fields = fscanf(f, "%6d", millidegrees);
    fclose(f);
    return fields == 1 ? 0 : -1;
}
