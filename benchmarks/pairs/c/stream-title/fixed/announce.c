#include <spawn.h>
#include <sys/wait.h>
#include "announce.h"

int announce_title(const char *title)
{
    char *args[] = { "rdsctl", "set-text", "--", (char *)title, NULL };
    char *env[] = { NULL };
    pid_t pid;
    int status;

    if (posix_spawn(&pid, "/usr/bin/rdsctl", NULL, NULL, args, env) != 0)
        return -1;
    return waitpid(pid, &status, 0) == pid && status == 0 ? 0 : -1;
}
