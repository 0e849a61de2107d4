#include <stdio.h>
#include <stdlib.h>

int save_calibration(FILE *out, const float gain[64])
{
    int rc = -1;
    short *packed = calloc(64, sizeof *packed);

    if (packed == NULL)
        return -1;
    for (int i = 0; i < 64; i++)
        packed[i] = gain[i] > 0 && gain[i] < 8 ? (short)(gain[i] * 4000) : 0;

    if (fwrite(packed, sizeof *packed, 64, out) != 64) {
        perror("calibration");
        goto done;
    }
    rc = fflush(out);
done:
    free(packed);
    return rc;
}
