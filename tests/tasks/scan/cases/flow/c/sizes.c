#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static int slots[16];

static int number_from(int socket) {
    int number = 0;
    if (recv(socket, &number, sizeof number, 0) != sizeof number)
        return 0;
    return number;
}

void copy_Bad120(void) {
    char name[16];
    const char *user = getenv("USER");
    if (user)
        puts(strcpy(name, user));
}

void measured_copy_Ok(void) {
    char name[16];
    const char *user = getenv("USER");
    if (user && strlen(user) < sizeof name)
        puts(strcpy(name, user));
}

void copy_with_no_room_for_the_end_Bad120(void) {
    char name[16];
    const char *user = getenv("USER");
    if (user && strlen(user) <= sizeof name)
        puts(strcpy(name, user));
}

void index_with_an_upper_bound_Bad129(int socket) {
    int slot = number_from(socket);
    if (slot < 16)
        slots[slot] = 1;
}

void index_with_both_bounds_Ok(int socket) {
    int slot = number_from(socket);
    if (slot >= 0 && slot < 16)
        slots[slot] = 1;
}

void masked_index_Ok(int socket) { slots[number_from(socket) & 15] = 1; }
