#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <unistd.h>

static int open_track(const char *name)
{
    char path[256];

    if (name[0] == '.' || strchr(name, '/') != NULL)
        return -1;
    snprintf(path, sizeof path, "/srv/media/subtitles/%s", name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

int serve_subtitle(int client)
{
    char request[256], name[128];
    ssize_t n = recv(client, request, sizeof request - 1, 0);

    if (n <= 0)
        return -1;
    request[n] = '\0';
    if (sscanf(request, "SUB %127s", name) != 1)
        return -1;
    int fd = open_track(name);
    if (fd < 0)
        return -1;
    n = sendfile(client, fd, NULL, 1 << 20);
    close(fd);
    return n < 0 ? -1 : 0;
}
