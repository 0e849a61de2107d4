#include <stdint.h>

/* Rows of a block are 8 pixels long, but the compiler cannot know that. */
void brighten(uint8_t *row, const uint8_t *light, int width) {
    for (int x = 0; x < width; x++)
        row[x] = row[x] > light[x] ? row[x] : light[x];
}

float energy(const float *samples, int count) {
    float total = 0;
    for (int i = 0; i < count; i++)
        total += samples[i] * samples[i];
    return total;
}
