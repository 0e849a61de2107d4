#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    const char *query = getenv("QUERY_STRING");
    char target[64], cmd[128], line[256];

    if (query == NULL || sscanf(query, "target=%63[^&]", target) != 1)
        return 1;
    snprintf(cmd, sizeof cmd, "/sbin/ip route get %s", target);

    FILE *out = popen(cmd, "r");
    if (out == NULL)
        return 1;
    fputs("Content-Type: text/plain\r\n\r\n", stdout);
    while (fgets(line, sizeof line, out) != NULL)
        fputs(line, stdout);
    return pclose(out) == 0 ? 0 : 1;
}
