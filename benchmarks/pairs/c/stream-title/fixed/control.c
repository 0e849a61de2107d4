#include <string.h>
#include <sys/socket.h>
#include "announce.h"

int control_message(int client)
{
    char buf[128];
    ssize_t n = recv(client, buf, sizeof buf - 1, 0);

    if (n <= 6)
        return -1;
    buf[n] = '\0';
    return strncmp(buf, "TITLE ", 6) == 0 ? announce_title(buf + 6) : -1;
}
