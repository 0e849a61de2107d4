#include <string.h>
#include <unistd.h>
#include "trace.h"

int modem_expect_ok(int tty)
{
    char reply[256];
    ssize_t n = read(tty, reply, sizeof reply - 1);

    if (n <= 0)
        return -1;
    reply[n] = '\0';
    if (strstr(reply, "OK") != NULL)
        return 0;
    trace("unexpected reply of %zd bytes: ", n);
    trace(reply);
    return -1;
}
