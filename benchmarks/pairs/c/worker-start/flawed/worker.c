#define _DEFAULT_SOURCE
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

int serve_streams(int listener);

int start_worker(int listener)
{
    struct passwd *pw = getpwnam("mediad");

    if (pw == NULL || chdir("/var/lib/mediad") != 0)
        return -1;
    if (setgroups(0, NULL) != 0 || setgid(pw->pw_gid) != 0)
        return -1;
    setuid(pw->pw_uid);
    return serve_streams(listener);
}
