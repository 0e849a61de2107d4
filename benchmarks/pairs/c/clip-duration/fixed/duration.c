#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct clip_header { char magic[4]; uint32_t rate; uint32_t frames; };

int main(void)
{
    struct clip_header h;

    if (fread(&h, sizeof h, 1, stdin) != 1)
        return 1;
    if (memcmp(h.magic, "CLIP", 4) != 0 || h.rate == 0) {
        fputs("not a clip\n", stderr);
        return 1;
    }
    uint32_t seconds = h.frames / h.rate;
    printf("%u:%02u\n", seconds / 60, seconds % 60);
    return 0;
}
