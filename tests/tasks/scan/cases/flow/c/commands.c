#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "request.h"

static const int TRACING = 0;
static const char *remembered;

static const char *same(const char *text) { return text; }
static void remember(void) { remembered = getenv("QUERY_STRING"); }

void across_files_Bad78(void) {
    struct request request;
    read_request(&request);
    run(request.user);
}

void other_field_Ok(void) {
    struct request request;
    read_request(&request);
    system(request.action);
}

void overwritten_field_Ok(void) {
    struct request request;
    read_request(&request);
    request.user = "id";
    system(request.user);
}

void formatted_Bad78(void) {
    char command[99];
    snprintf(command, sizeof command, "ls %s", getenv("QUERY_STRING"));
    system(command);
}

void formatted_number_Ok(void) {
    char command[99];
    snprintf(command, sizeof command, "sleep %zu", strlen(getenv("QUERY_STRING")));
    system(command);
}

void other_call_of_a_helper_Ok(void) {
    same(getenv("QUERY_STRING"));
    system(same("date"));
}

void through_a_global_Bad78(void) {
    remember();
    system(remembered);
}

void dead_branch_Ok(void) {
    const char *command = "date";
    if (TRACING)
        command = getenv("QUERY_STRING");
    system(command);
}

void allow_list_in_a_callee_Ok(void) {
    const char *action = getenv("QUERY_STRING");
    if (action && is_known(action))
        system(action);
}

void wrong_side_of_the_check_Bad78(void) {
    const char *action = getenv("QUERY_STRING");
    if (action && !is_known(action))
        system(action);
}
