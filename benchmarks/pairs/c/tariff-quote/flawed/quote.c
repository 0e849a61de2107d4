#include <stdio.h>
#include "tariffs.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const struct tariff *t = tariff_find(argv[1]);
    printf("%u cents per kWh\n", t->cents);
    return 0;
}
