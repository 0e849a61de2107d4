#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

double *import_spectrum(FILE *upload, uint32_t *count)
{
    uint32_t bins;

    if (fread(&bins, sizeof bins, 1, upload) != 1 || bins == 0)
        return NULL;
    if (bins > (1u << 20))
        return NULL;
    uint32_t bytes = bins * (uint32_t)sizeof(double);
    double *values = malloc(bytes);
    if (values == NULL)
        return NULL;

    for (uint32_t i = 0; i < bins; i++) {
        float sample;
        if (fread(&sample, sizeof sample, 1, upload) != 1) {
            free(values);
            return NULL;
        }
        values[i] = sample;
    }
    *count = bins;
    return values;
}
