#include "registers.h"

static uint16_t holding[128];

void register_tick(void) { holding[0]++; }

int register_get(unsigned address, uint16_t *value)
{
    if (address >= sizeof holding / sizeof holding[0])
        return -1;
    *value = holding[address];
    return 0;
}
