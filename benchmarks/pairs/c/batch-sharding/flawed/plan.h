unsigned long rows_per_shard(unsigned long rows, unsigned long shards);
