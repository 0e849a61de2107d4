#include <stdlib.h>

void drop(char *text) { free(text); }

char *make(void) { return malloc(8); }
