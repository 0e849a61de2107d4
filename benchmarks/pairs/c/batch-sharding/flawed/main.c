#include <stdio.h>
#include <stdlib.h>
#include "plan.h"

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: shardplan ROWS SHARDS\n", stderr);
        return 2;
    }
    unsigned long rows = strtoul(argv[1], NULL, 10);
    unsigned long shards = strtoul(argv[2], NULL, 10);
    printf("%lu rows per shard\n", rows_per_shard(rows, shards));
    return 0;
}
