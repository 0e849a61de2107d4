#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int show_weekday_flawed(int argc, char **argv)
{
    static const char *const days[7] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

    if (argc != 2)
        return 2;
    long day = strtol(argv[1], NULL, 10);
    printf("Day %ld is %s\n", day, days[day]);
    return 0;
}

int show_weekday_fixed(int argc, char **argv)
{
    static const char *const days[7] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

    if (argc != 2)
        return 2;
    long day = strtol(argv[1], NULL, 10);
    if (day < 0 || day > 6) {
        fputs("no such day\n", stderr);
        return 1;
    }
    printf("Day %ld is %s\n", day, days[day]);
    return 0;
}

double mean_rainfall_flawed(void)
{
    double rain[] = {41.5, 38.0, 52.25, 60.0, 12.5};
    double total = 0.0;

    for (size_t i = 0; i < sizeof(rain); i++)
        total += rain[i];
    return total / 5.0;
}

double mean_rainfall_fixed(void)
{
    double rain[] = {41.5, 38.0, 52.25, 60.0, 12.5};
    double total = 0.0;

    for (size_t i = 0; i < sizeof(rain) / sizeof(rain[0]); i++)
        total += rain[i];
    return total / 5.0;
}

int answer_ping_flawed(int sock)
{
    uint8_t request[128];
    ssize_t n = recv(sock, request, sizeof(request), 0);

    if (n < 2)
        return -1;
    size_t claimed = ((size_t)request[0] << 8) | request[1];
    if (send(sock, request + 2, claimed, 0) < 0)
        return -1;
    return 0;
}

int answer_ping_fixed(int sock)
{
    uint8_t request[128];
    ssize_t n = recv(sock, request, sizeof(request), 0);

    if (n < 2)
        return -1;
    size_t claimed = ((size_t)request[0] << 8) | request[1];
    if (claimed > (size_t)(n - 2))
        return -1;
    if (send(sock, request + 2, claimed, 0) < 0)
        return -1;
    return 0;
}

int write_banner_flawed(int fd)
{
    const char product[] = "ledger 2.4";
    char block[64] = {0};

    memcpy(block, product, sizeof(block));
    block[63] = '\n';
    return write(fd, block, sizeof(block)) == (ssize_t)sizeof(block);
}

int write_banner_fixed(int fd)
{
    const char product[] = "ledger 2.4";
    char block[64] = {0};

    memcpy(block, product, sizeof(product));
    block[63] = '\n';
    return write(fd, block, sizeof(block)) == (ssize_t)sizeof(block);
}

void print_countdown_flawed(void)
{
    int squares[10];
    int k;

    for (k = 0; k < 10; k++)
        squares[k] = k * k;
    k = 10;
    while (k >= 0) {
        printf("%d\n", squares[k]);
        k--;
    }
}

void print_countdown_fixed(void)
{
    int squares[10];
    int k;

    for (k = 0; k < 10; k++)
        squares[k] = k * k;
    k = 10;
    while (k > 0) {
        k--;
        printf("%d\n", squares[k]);
    }
}
