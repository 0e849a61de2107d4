#include <stdlib.h>
#include <string.h>
#include "request.h"

void read_request(struct request *request) {
    request->user = getenv("QUERY_STRING");
    request->action = "date";
}

void run(const char *command) { system(command); }

int is_known(const char *action) { return strcmp(action, "date") == 0 || strcmp(action, "uptime") == 0; }
