#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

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

char *received_Bad401(int from) {
    char *text = calloc(16, 1);
    if (!text) return NULL;
    if (read(from, text, 15) < 0) return NULL;
    return text;
}

int rare_side_Bad476(struct message *m) { return m ? 0 : m->text[0]; }

int calls_the_other_side(void) {
    struct message m = {""};
    return rare_side_Bad476(&m);
}

struct job { int number; TAILQ_ENTRY(job) link; };
TAILQ_HEAD(jobs, job);

int next_in_line_Ok(struct jobs *jobs) {
    struct job *done = TAILQ_FIRST(jobs);
    TAILQ_REMOVE(jobs, done, link);
    free(done);
    struct job *next = TAILQ_FIRST(jobs);
    return next ? next->number : 0;
}
