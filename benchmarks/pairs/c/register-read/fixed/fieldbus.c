#include <arpa/inet.h>
#include <sys/socket.h>
#include "registers.h"

int fieldbus_request(int sock)
{
    uint16_t address, value;

    if (recv(sock, &address, 2, MSG_WAITALL) != 2)
        return -1;
    if (register_get(ntohs(address), &value) != 0)
        return -1;
    value = htons(value);
    return send(sock, &value, 2, MSG_NOSIGNAL) == 2 ? 0 : -1;
}
