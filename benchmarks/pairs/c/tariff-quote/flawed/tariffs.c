#include <string.h>
#include "tariffs.h"

static const struct tariff table[] = { { "day", 31 }, { "night", 18 }, { "peak", 44 } };

const struct tariff *tariff_find(const char *code)
{
    for (size_t i = 0; i < sizeof table / sizeof table[0]; i++)
        if (strcmp(table[i].code, code) == 0)
            return &table[i];
    return NULL;
}
