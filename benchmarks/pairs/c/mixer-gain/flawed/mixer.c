#include <stdint.h>
#include <sys/socket.h>

#define CHANNELS 24

struct control { int8_t channel; uint8_t gain; };
static uint8_t gains[CHANNELS];

uint8_t master_gain(void) { return gains[0]; }

int apply_control(int sock)
{
    struct control msg;

    if (recv(sock, &msg, sizeof msg, MSG_WAITALL) != (ssize_t)sizeof msg)
        return -1;
    int channel = msg.channel;
    if (channel >= CHANNELS)
        return -1;
    gains[channel] = msg.gain;
    return 0;
}
