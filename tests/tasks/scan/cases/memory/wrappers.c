#include <stdlib.h>

void drop(char *text) { free(text); }

char *make(void) { return malloc(8); }

struct box { char *content; };

static struct box *boxed(char *content) {
    struct box *box = malloc(sizeof *box);
    if (!box)
        return NULL;
    box->content = content;
    return box;
}

struct box *leaks_only_when_memory_has_run_out_Ok(void) {
    char *content = malloc(8);
    return boxed(content);
}
