#include <stdlib.h>

struct message { char *text; };
void drop(char *text);
char *make(void);

void clear_Bad416(struct message *m) {
    free(m->text);
    m->text[0] = 0;
}

void clear_Ok(struct message *m) {
    m->text[0] = 0;
    free(m->text);
}

void dropped_elsewhere_Bad415(void) {
    char *text = malloc(8);
    drop(text);
    free(text);
}

void made_elsewhere_Bad401(void) {
    char *text = make();
    if (text) text[0] = 0;
}

void made_elsewhere_Ok(void) {
    drop(make());
}
