#include "plan.h"

unsigned long rows_per_shard(unsigned long rows, unsigned long shards)
{
    return rows / shards + (rows % shards != 0);
}
