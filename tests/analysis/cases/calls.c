struct point { int x, y; };
int count(void);
void exit(int);
static int level, mode, depth;

static void set_level(int v) {
    level = v;                  // stores callee
}

int a_callee_overwrites_a_global(int w) {
    level = w + 7;              // stores caller
    set_level(1);
    return level;               // sees callee
}

static int get_x(struct point *p) {
    return p->x;                // sees x_below
}

static int pass_on(struct point *p) { return get_x(p); }

int a_load_two_calls_down_sees_the_store(void) {
    struct point p;
    p.x = 1;                    // stores x_below
    p.y = 2;                    // stores y_below
    return pass_on(&p);
}

static void maybe_set(int *p) {
    if (count())
        *p = 1;                 // stores maybe
}

int each_caller_keeps_its_own_stores(void) {
    int a, b;
    a = 2;                      // stores first_call
    b = 3;                      // stores second_call
    maybe_set(&a);
    maybe_set(&b);
    return a;                   // sees first_call maybe
}

static void fail(void) { exit(1); }

int nothing_follows_a_call_that_never_returns(void) {
    mode = 1;                   // stores normal
    if (count()) {
        mode = 2;               // stores fatal
        fail();
    }
    return mode;                // sees normal
}

static void down(int n);
static void up(int n) { down(n - 1); }
static void down(int n) {
    if (n)
        up(n);
    else
        depth = 0;              // stores bottom
}

int recursion_surely_reaches_its_base(int n) {
    depth = n;                  // stores top
    up(n);
    return depth;               // sees bottom
}

static int setting;

void one_entry_point_sets(void) {
    setting = 1;                // stores setting
}

int and_another_gets(void) {
    return setting;             // sees setting
}
