#include <stdio.h>

static FILE *open_history(unsigned sensor)
{
    char path[64];

    snprintf(path, sizeof path, "/var/lib/probes/%u.dat", sensor);
    return fopen(path, "rb");
}

int recent_average(unsigned sensor, double *avg)
{
    double v[4];
    FILE *f = open_history(sensor);

    if (f == NULL)
        return -1;
    if (fread(v, sizeof v[0], 4, f) != 4)
        return -1;
    fclose(f);
    *avg = (v[0] + v[1] + v[2] + v[3]) / 4;
    return 0;
}
