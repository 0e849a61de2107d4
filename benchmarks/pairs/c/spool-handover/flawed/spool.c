#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const JOB = "/var/spool/plotter/incoming/current.job";

int hand_over_job(uid_t submitter, uid_t printer, gid_t group)
{
    struct stat st;
    int rc = -1;

    if (lstat(JOB, &st) != 0)
        return -1;
    if (S_ISREG(st.st_mode) && st.st_nlink == 1 && st.st_uid == submitter)
        rc = chown(JOB, printer, group);
    return rc;
}
