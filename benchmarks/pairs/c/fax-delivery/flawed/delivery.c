#include <stdlib.h>
#include <syslog.h>

struct fax { unsigned id; unsigned pages; char *document; };

int modem_send(const char *document);

static void finish(struct fax *job)
{
    free(job->document);
    free(job);
}

int deliver(struct fax *job)
{
    if (modem_send(job->document) != 0) {
        finish(job);
        syslog(LOG_WARNING, "fax %u was not delivered", job->id);
        return -1;
    }
    syslog(LOG_INFO, "fax %u: %u pages", job->id, job->pages);
    finish(job);
    return 0;
}
