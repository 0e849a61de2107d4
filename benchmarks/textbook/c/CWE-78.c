#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int show_manual_flawed(int argc, char *argv[])
{
    char command[200];

    if (argc < 2)
        return 1;
    snprintf(command, sizeof(command), "/usr/bin/whatis %s", argv[1]);
    return system(command);
}

int show_manual_fixed(int argc, char *argv[])
{
    if (argc < 2)
        return 1;
    execl("/usr/bin/whatis", "whatis", "--", argv[1], (char *)NULL);
    perror("whatis");
    return 1;
}

int show_groups_flawed(void)
{
    char user[33], command[80], output[256];

    if (fgets(user, sizeof user, stdin) == NULL)
        return -1;
    user[strcspn(user, "\n")] = '\0';
    snprintf(command, sizeof command, "/usr/bin/groups %s", user);
    FILE *child = popen(command, "r");
    if (child == NULL)
        return -1;
    while (fgets(output, sizeof output, child))
        fputs(output, stdout);
    return pclose(child);
}

int show_groups_fixed(void)
{
    char user[33], command[80], output[256];

    if (fgets(user, sizeof user, stdin) == NULL)
        return -1;
    user[strcspn(user, "\n")] = '\0';
    if (user[0] == '\0' || strspn(user, "abcdefghijklmnopqrstuvwxyz0123456789_") != strlen(user))
        return -1;
    snprintf(command, sizeof command, "/usr/bin/groups %s", user);
    FILE *child = popen(command, "r");
    if (child == NULL)
        return -1;
    while (fgets(output, sizeof output, child))
        fputs(output, stdout);
    return pclose(child);
}

void calendar_page_flawed(void)
{
    char script[64] = "/usr/bin/cal ";
    const char *year = getenv("QUERY_STRING");

    if (!year)
        return;
    strncat(script, year, sizeof(script) - strlen(script) - 1);
    printf("Content-Type: text/plain\r\n\r\n");
    fflush(stdout);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    perror("sh");
}

void calendar_page_fixed(void)
{
    char script[64];
    const char *year = getenv("QUERY_STRING");

    if (!year)
        return;
    long number = strtol(year, NULL, 10);
    if (number < 1 || number > 9999)
        return;
    snprintf(script, sizeof(script), "/usr/bin/cal %ld", number);
    printf("Content-Type: text/plain\r\n\r\n");
    fflush(stdout);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    perror("sh");
}

int remote_status_flawed(int client)
{
    char request[64];
    ssize_t n = read(client, request, sizeof(request) - 1);

    if (n < 1)
        return -1;
    request[n] = 0;
    request[strcspn(request, "\r\n")] = 0;
    return system(request);
}

int remote_status_fixed(int client)
{
    char request[64];
    ssize_t n = read(client, request, sizeof(request) - 1);

    if (n < 1)
        return -1;
    request[n] = 0;
    request[strcspn(request, "\r\n")] = 0;
    if (!strcmp(request, "uptime"))
        return system("/usr/bin/uptime");
    if (!strcmp(request, "disk"))
        return system("/bin/df -h");
    return -1;
}
