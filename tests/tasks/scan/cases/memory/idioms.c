#include <stdlib.h>

struct header { long size; };
union object { struct header header; double aligned; };
struct link { struct link *next; };
struct connection { struct link *link; int port; };

static char *payload(union object *object) { return (char *)(&object->header + 1); }
char behind_a_header_Ok(union object *object) { return *payload(object); }

#define LINK_OF(c) ((c)->port ? (c)->link : NULL)
struct link *accessor_macro_Ok(struct connection *c) {
    struct link *link = LINK_OF(c);
    return link->next;
}

void (*out_of_memory)(void);
static void *checked(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        out_of_memory();
    return memory;
}
#define MAKE struct header *made = checked(sizeof *made)
struct header *first_user_Ok(void) { MAKE; made->size = 1; return made; }
struct header *second_user_Ok(void) { MAKE; made->size = 2; return made; }
struct header *third_user_Ok(void) { MAKE; made->size = 3; return made; }
struct header *fourth_user_Ok(void) { MAKE; made->size = 4; return made; }
struct header *fifth_user_Ok(void) { MAKE; made->size = 5; return made; }
