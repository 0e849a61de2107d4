#include <stdlib.h>

int release(char *buffer, int size) {
    int total = 0;
    for (int i = 0; i < size; i++)
        total += buffer[i];
    if (total < 0)
        free(buffer);
    free(buffer);
    return total;
}
