#include <stdint.h>
#include <string.h>
#include <sys/socket.h>

int answer_keepalive(int sock)
{
    uint8_t in[256];
    uint8_t reply[2048];
    ssize_t n = recv(sock, in, sizeof in, 0);

    if (n < 3 || in[0] != 1)
        return -1;
    size_t len = ((size_t)in[1] << 8) | in[2];
    if (len > sizeof reply - 1)
        return -1;
    reply[0] = 2;
    memcpy(reply + 1, in + 3, len);
    return send(sock, reply, len + 1, MSG_NOSIGNAL) < 0 ? -1 : 0;
}
