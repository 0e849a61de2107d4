#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include "outbox.h"

int outbox_post(int sock, char *message)
{
    size_t len = strlen(message);
    ssize_t sent = send(sock, message, len, MSG_NOSIGNAL);

    free(message);
    return sent == (ssize_t)len ? 0 : -1;
}
