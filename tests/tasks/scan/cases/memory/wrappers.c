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

struct count { int references; };
struct text { struct count count; char letters[8]; };
struct value { int kind; union { struct count *object; double number; } as; };
static void *reserve(size_t size) { void *memory = malloc(size); if (!memory) abort(); return memory; }
static struct value new_text(void) {
    struct text *text = reserve(sizeof *text);
    struct value value = {1, {&text->count}};
    return value;
}
void fill(struct value *value);
struct value counted_Ok(void) { struct value value = new_text(); fill(&value); return value; }
int from_a_wrapper_Bad401(void) { char *memory = reserve(8); memory[0] = 1; return memory[0]; }
