#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *alloc_frame_flawed(FILE *in, size_t *size)
{
    uint32_t width, height;

    if (fread(&width, sizeof width, 1, in) != 1 || fread(&height, sizeof height, 1, in) != 1)
        return NULL;
    uint32_t bytes = width * height * 4;
    if (bytes == 0 || bytes > 64000000)
        return NULL;
    *size = bytes;
    return malloc(bytes);
}

void *alloc_frame_fixed(FILE *in, size_t *size)
{
    uint32_t width, height;

    if (fread(&width, sizeof width, 1, in) != 1 || fread(&height, sizeof height, 1, in) != 1)
        return NULL;
    if (width > 4000 || height > 4000)
        return NULL;
    uint32_t bytes = width * height * 4;
    if (bytes == 0)
        return NULL;
    *size = bytes;
    return malloc(bytes);
}

int order_total_flawed(void)
{
    const int unit_cents = 2499;
    char answer[10];

    fputs("How many? ", stdout);
    if (!fgets(answer, sizeof(answer), stdin))
        return -1;
    int quantity = atoi(answer);
    if (quantity <= 0)
        return -1;
    return quantity * unit_cents;
}

int order_total_fixed(void)
{
    const int unit_cents = 2499;
    char answer[10];

    fputs("How many? ", stdout);
    if (!fgets(answer, sizeof(answer), stdin))
        return -1;
    int quantity = atoi(answer);
    if (quantity <= 0 || quantity > INT_MAX / unit_cents)
        return -1;
    return quantity * unit_cents;
}

int add_deposit_flawed(int fd, int32_t *balance)
{
    int32_t amount;

    if (read(fd, &amount, sizeof(amount)) != (ssize_t)sizeof(amount) || amount < 0)
        return -1;
    int32_t updated = *balance + amount;
    *balance = updated;
    printf("new balance %ld\n", (long)updated);
    return 0;
}

int add_deposit_fixed(int fd, int32_t *balance)
{
    int32_t amount;

    if (read(fd, &amount, sizeof(amount)) != (ssize_t)sizeof(amount) || amount < 0)
        return -1;
    int64_t updated = (int64_t)*balance + amount;
    if (updated > INT32_MAX)
        return -1;
    *balance = (int32_t)updated;
    printf("new balance %ld\n", (long)updated);
    return 0;
}
