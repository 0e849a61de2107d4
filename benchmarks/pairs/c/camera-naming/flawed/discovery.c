#include <string.h>
#include <sys/socket.h>
#include "camera.h"

int discovery_step(int sock, struct camera *cam)
{
    char datagram[600];
    ssize_t n = recvfrom(sock, datagram, sizeof datagram - 1, 0, NULL, NULL);

    if (n < 0)
        return -1;
    datagram[n] = '\0';
    const char *field = strstr(datagram, "name=");
    if (field != NULL)
        camera_rename(cam, field + 5);
    return 0;
}
