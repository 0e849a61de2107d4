struct node { int value, size; struct node *next; };
int count(void);
void fill(void *);
void *malloc(unsigned long);
void *memcpy(void *, const void *, unsigned long);
unsigned long strlen(const char *);
int hidden, exposed, *pointer = &exposed;

int a_pointer_to_a_parameter(int n, int w) {
    int *q = &n;
    n = 0;                      // stores direct
    *q = w * 9;                 // stores through
    return n;                   // sees through
}

int a_pointer_with_two_targets_overwrites_neither(void) {
    int a, b, *p = count() ? &a : &b;
    a = 1;                      // stores old
    *p = 2;                     // stores either
    return a;                   // sees old either
}

int two_parameters_may_be_one_object(struct node *p, struct node *q) {
    q->value = 1;               // stores early
    p->value = 2;               // stores own
    q->value = 3;               // stores late
    q->size = 4;                // stores other_field
    return p->value;            // sees own late
}

int only_a_global_whose_address_is_taken_has_aliases(int *p) {
    hidden = 1;                 // stores hidden
    exposed = 2;                // stores exposed
    return *p;                  // sees exposed
}

int two_allocations_are_two_objects(void) {
    struct node *p = malloc(sizeof *p), *q = malloc(sizeof *q);
    p->value = 1;               // stores first_object
    q->value = 2;               // stores second_object
    return p->value;            // sees first_object
}

int the_newest_object_of_a_loop_is_known(struct node *tail) {
    int total = 0;
    while (count()) {
        struct node *n = malloc(sizeof *n);
        n->size = 1;            // stores replaced
        n->size = 2;            // stores kept
        total = n->size;        // sees kept
    }
    return total;
}

int unknown_code_may_write_what_it_is_handed(void) {
    int a, b, *p = &a;
    a = 1;                      // stores handed
    b = 2;                      // stores kept_back
    fill(&p);                   // stores filled; sees handed
    count(b);                   // sees kept_back
    return a;                   // sees handed filled
}

int the_library_is_known(char *s) {
    int a, *p = &a, *q;
    s[0] = 1;                   // stores letter
    strlen(s);                  // sees letter
    memcpy(&q, &p, sizeof p);
    *q = 2;                     // stores copied_pointer
    return a;                   // sees copied_pointer
}
