struct tariff { const char *code; unsigned cents; };

const struct tariff *tariff_find(const char *code);
