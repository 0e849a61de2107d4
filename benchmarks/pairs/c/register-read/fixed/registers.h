#include <stdint.h>

int register_get(unsigned address, uint16_t *value);
void register_tick(void);
