#include <stdint.h>
#include <string.h>
#include <sys/socket.h>

void panel_show(const char *text);

int poll_beacon(int sock)
{
    uint8_t frame[512];
    char label[33];
    ssize_t n = recvfrom(sock, frame, sizeof frame, 0, NULL, NULL);

    if (n < 2 || frame[0] != 0x21)
        return -1;
    size_t len = frame[1];
    if (len > (size_t)n - 2)
        return -1;
    if (len >= sizeof label)
        len = sizeof label - 1;
    memcpy(label, frame + 2, len);
    label[len] = '\0';
    panel_show(label);
    return 0;
}
