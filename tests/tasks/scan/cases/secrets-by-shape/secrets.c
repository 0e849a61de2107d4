#include <string.h>

int compared_Bad798(const char *passwd) { return strcmp(passwd, "r00t!pass") == 0; }
int option_Ok(const char *token) { return strcmp(token, "--sha256") == 0; }
int array_Bad798(void) { char secret[] = "s3cr3t#2020"; return secret[0]; }
