#include <arpa/inet.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>

static size_t next_length(int sock)
{
    uint32_t wire;

    if (recv(sock, &wire, sizeof wire, MSG_WAITALL) != (ssize_t)sizeof wire)
        return 0;
    return ntohl(wire);
}

void *receive_job(int sock, size_t *size)
{
    size_t len = next_length(sock);

    if (len == 0 || len > 256 * 1024)
        return NULL;
    void *body = malloc(len);
    if (body == NULL)
        return NULL;
    if (recv(sock, body, len, MSG_WAITALL) != (ssize_t)len) {
        free(body);
        return NULL;
    }
    *size = len;
    return body;
}
