#include <termios.h>

int set_port_speed(int fd, int profile)
{
    struct termios tio;
    speed_t speed;

    if (tcgetattr(fd, &tio) != 0)
        return -1;
    switch (profile) {
    case 0:
        speed = B9600;
        break;
    case 1:
        speed = B38400;
        break;
    }
    if (cfsetispeed(&tio, speed) != 0 || cfsetospeed(&tio, speed) != 0)
        return -1;
    return tcsetattr(fd, TCSANOW, &tio);
}
