#include <stdio.h>
#include <stdlib.h>
#include "library.h"

int handle_remove(void)
{
    const char *query = getenv("QUERY_STRING");
    char id[128];

    if (query == NULL || sscanf(query, "id=%127[0123456789abcdef]", id) != 1)
        return -1;
    printf("Status: %s\r\n\r\n", library_remove(id) == 0 ? "204 No Content" : "404 Not Found");
    return 0;
}
