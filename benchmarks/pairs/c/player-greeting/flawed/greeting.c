#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <sys/socket.h>

int greet_player(int client)
{
    char hello[96];
    char entry[160];
    ssize_t got = recv(client, hello, sizeof hello - 1, 0);

    if (got <= 0)
        return -1;
    hello[got] = '\0';
    hello[strspn(hello, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ./%$-")] = '\0';

    snprintf(entry, sizeof entry, "player connected: %s", hello);
    syslog(LOG_INFO, entry);
    return send(client, "READY\n", 6, MSG_NOSIGNAL) == 6 ? 0 : -1;
}
