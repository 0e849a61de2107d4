#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

void publish_samples(const int *samples, size_t count);
void handle_message(const char *text);
void draw_row(const uint32_t *pixels, size_t count);
int read_sensor(int channel);

void greet_visitor_flawed(const char *name)
{
    char display[32];

    if (name == NULL)
        return;
    strcpy(display, name);
    display[0] = (char)toupper((unsigned char)display[0]);
    printf("Welcome, %s!\n", display);
}

void greet_visitor_fixed(const char *name)
{
    char display[32];

    if (name == NULL || strlen(name) >= sizeof(display))
        return;
    strcpy(display, name);
    display[0] = (char)toupper((unsigned char)display[0]);
    printf("Welcome, %s!\n", display);
}

void poll_channels_flawed(void)
{
    int samples[8];
    int ch;

    for (ch = 0; ch <= 8; ch++) {
        samples[ch] = read_sensor(ch);
    }
    publish_samples(samples, 8);
}

void poll_channels_fixed(void)
{
    int samples[8];
    int ch;

    for (ch = 0; ch < 8; ch++) {
        samples[ch] = read_sensor(ch);
    }
    publish_samples(samples, 8);
}

char *lowercase_copy_flawed(const char *word)
{
    char *copy = malloc(strlen(word));
    if (!copy)
        return NULL;
    strcpy(copy, word);
    for (char *p = copy; *p; p++)
        *p = (char)tolower((unsigned char)*p);
    return copy;
}

char *lowercase_copy_fixed(const char *word)
{
    char *copy = malloc(strlen(word) + 1);
    if (!copy)
        return NULL;
    strcpy(copy, word);
    for (char *p = copy; *p; p++)
        *p = (char)tolower((unsigned char)*p);
    return copy;
}

int ask_city_flawed(void)
{
    char city[20];

    printf("City: ");
    fflush(stdout);
    if (scanf("%s", city) != 1)
        return -1;
    printf("Looking up the forecast for %s\n", city);
    return 0;
}

int ask_city_fixed(void)
{
    char city[20];

    printf("City: ");
    fflush(stdout);
    if (scanf("%19s", city) != 1)
        return -1;
    printf("Looking up the forecast for %s\n", city);
    return 0;
}

int receive_text_flawed(int sock)
{
    char text[256];
    ssize_t got = recv(sock, text, sizeof text, 0);

    if (got <= 0) {
        return -1;
    }
    text[got] = '\0';
    handle_message(text);
    return (int)got;
}

int receive_text_fixed(int sock)
{
    char text[256];
    ssize_t got = recv(sock, text, sizeof text - 1, 0);

    if (got <= 0) {
        return -1;
    }
    text[got] = '\0';
    handle_message(text);
    return (int)got;
}

void log_login_flawed(const char *user, int attempts)
{
    char line[64];
    const char *level = attempts > 3 ? "WARN" : "INFO";

    sprintf(line, "[%s] login by %s after %d attempts\n", level, user, attempts);
    fputs(line, stderr);
}

void log_login_fixed(const char *user, int attempts)
{
    char line[64];
    const char *level = attempts > 3 ? "WARN" : "INFO";

    snprintf(line, sizeof(line), "[%s] login by %s after %d attempts\n", level, user, attempts);
    fputs(line, stderr);
}

void reserve_seat_flawed(void)
{
    char seats[40];
    char input[8];
    int seat;

    memset(seats, '.', sizeof(seats));
    if (fgets(input, sizeof(input), stdin) == NULL)
        return;
    seat = atoi(input);
    if (seat < 40)
        seats[seat] = 'X';
    fwrite(seats, 1, sizeof(seats), stdout);
}

void reserve_seat_fixed(void)
{
    char seats[40];
    char input[8];
    int seat;

    memset(seats, '.', sizeof(seats));
    if (fgets(input, sizeof(input), stdin) == NULL)
        return;
    seat = atoi(input);
    if (seat >= 0 && seat < 40)
        seats[seat] = 'X';
    fwrite(seats, 1, sizeof(seats), stdout);
}

int paint_line_flawed(uint32_t colour)
{
    const size_t width = 320;
    uint32_t *row = malloc(width);

    if (row == NULL)
        return -1;
    for (size_t x = 0; x < width; ++x)
        row[x] = colour;
    draw_row(row, width);
    free(row);
    return 0;
}

int paint_line_fixed(uint32_t colour)
{
    const size_t width = 320;
    uint32_t *row = calloc(width, sizeof *row);

    if (row == NULL)
        return -1;
    for (size_t x = 0; x < width; ++x)
        row[x] = colour;
    draw_row(row, width);
    free(row);
    return 0;
}

int echo_record_flawed(int fd)
{
    unsigned char packet[512];
    unsigned char body[64];
    ssize_t n = read(fd, packet, sizeof(packet));

    if (n < 2)
        return -1;
    size_t length = packet[1];
    if (length > (size_t)n - 2)
        return -1;
    memcpy(body, packet + 2, length);
    return fwrite(body, 1, length, stdout) == length ? 0 : -1;
}

int echo_record_fixed(int fd)
{
    unsigned char packet[512];
    unsigned char body[64];
    ssize_t n = read(fd, packet, sizeof(packet));

    if (n < 2)
        return -1;
    size_t length = packet[1];
    if (length > (size_t)n - 2)
        return -1;
    if (length > sizeof(body))
        length = sizeof(body);
    memcpy(body, packet + 2, length);
    return fwrite(body, 1, length, stdout) == length ? 0 : -1;
}

size_t read_token_flawed(FILE *in)
{
    char token[48];
    size_t used = 0;
    int c;

    while ((c = fgetc(in)) != EOF && !isspace(c)) {
        token[used++] = (char)c;
    }
    token[used] = 0;
    puts(token);
    return used;
}

size_t read_token_fixed(FILE *in)
{
    char token[48];
    size_t used = 0;
    int c;

    while ((c = fgetc(in)) != EOF && !isspace(c)) {
        if (used == sizeof(token) - 1)
            break;
        token[used++] = (char)c;
    }
    token[used] = 0;
    puts(token);
    return used;
}
