#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const JOB = "/var/spool/plotter/incoming/current.job";

int hand_over_job(uid_t submitter, uid_t printer, gid_t group)
{
    struct stat st;
    int rc = -1;

    int fd = open(JOB, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return -1;
    if (fstat(fd, &st) == 0 && S_ISREG(st.st_mode) && st.st_nlink == 1 && st.st_uid == submitter)
        rc = fchown(fd, printer, group);
    close(fd);
    return rc;
}
