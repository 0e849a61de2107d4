#include <stdlib.h>
#include <time.h>

struct session { char token[33]; time_t expires; int user_id; };

int session_open(struct session *s, int user_id)
{
    static const char hex[] = "0123456789abcdef";
    unsigned char raw[16];

    for (size_t i = 0; i < sizeof raw; i++)
        raw[i] = (unsigned char)(rand() & 0xff);
    for (size_t i = 0; i < sizeof raw; i++) {
        s->token[2 * i] = hex[raw[i] >> 4];
        s->token[2 * i + 1] = hex[raw[i] & 15];
    }
    s->token[32] = '\0';
    s->user_id = user_id;
    s->expires = time(NULL) + 900;
    return 0;
}
