#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include "outbox.h"

int raise_alarm(int sock, unsigned zone)
{
    char *text;

    if (asprintf(&text, "ALARM zone=%u\n", zone) < 0)
        return -1;
    if (outbox_post(sock, text) != 0) {
        fprintf(stderr, "zone %u not reported\n", zone);
        free(text);
        return -1;
    }
    return 0;
}
