struct text { char *buf, *other; };
int count(void);
void *malloc(unsigned long);
void free(void *);

void a_field_is_used_after_release(struct text *p) {
    free(p->buf);               // stores field
    p->other[0] = 1;            // sees
    p->buf[0] = 1;              // sees field
}

void a_new_buffer_is_not_released(struct text *p) {
    free(p->buf);               // stores replaced
    p->buf = malloc(1);
    p->buf[0] = 1;              // sees
}

void released_twice(char *p) {
    char *q = p;
    free(p);                    // stores once
    free(q);                    // sees once
}

static void drop(struct text *p) {
    free(p->buf);               // stores dropped
}

static void touch(struct text *p) {
    p->buf[0] = 1;              // sees dropped
}

void released_and_used_in_two_callees(struct text *p) {
    drop(p);
    touch(p);
}

void each_round_has_its_own_object(void) {
    while (count()) {
        char *p = malloc(1);
        p[0] = 1;               // sees
        free(p);                // stores round; sees
    }
}

struct node { struct node *next; };

void false_edge_as_a_list_is_freed(struct node *n) {
    while (n) {
        struct node *next =
            n->next;            // sees node
        free(n);                // stores node; sees node
        n = next;
    }
}
