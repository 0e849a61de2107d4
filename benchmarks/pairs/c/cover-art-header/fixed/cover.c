#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK 4096

unsigned char *read_cover_block(FILE *in)
{
    unsigned char *block = malloc(BLOCK);

    if (block == NULL)
        return NULL;
    if (fread(block, 1, BLOCK, in) != BLOCK) {
        free(block);
        return NULL;
    }
    if (memcmp(block, "\x89PNG", 4) != 0) {
        fputs("unsupported cover format\n", stderr);
        free(block);
        return NULL;
    }
    return block;
}
