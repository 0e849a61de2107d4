#include <stdlib.h>
#include <time.h>

struct lease {
    struct lease *next;
    time_t ends;
    unsigned char mac[6];
};

size_t expire_leases(struct lease **head, time_t now)
{
    size_t dropped = 0;
    struct lease **link = head;

    for (struct lease *l = *head; l != NULL; l = l->next) {
        if (l->ends > now) {
            link = &l->next;
            continue;
        }
        *link = l->next;
        free(l);
        dropped++;
    }
    return dropped;
}
