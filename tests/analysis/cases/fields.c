struct point { int x, y; };
struct box { struct point corner; int *p; union { int whole; short half; }; };
int count(void);

int a_member_is_read_back(int a) {
    struct point p;
    p.x = a * 3;                // stores member
    p.y = 1;                    // stores other_member
    return p.x;                 // sees member
}

int the_later_store_overwrites(struct point *p) {
    p->x = 1;                   // stores first
    p->x = 2;                   // stores second
    return p->x;                // sees second
}

int both_sides_of_a_branch_reach(struct point *p) {
    p->x = 1;                   // stores before
    if (count())
        p->x = 2;               // stores inside
    return p->x;                // sees before inside
}

int a_whole_struct_overwrites_its_members(struct box *b, struct point q) {
    b->corner.x = 1;            // stores part
    b->corner = q;              // stores whole
    b->corner.y = 2;            // stores later_part
    return b->corner.x;         // sees whole
}

int members_of_a_union_overlap(struct box *b) {
    b->whole = 1;               // stores wide
    b->half = 2;                // stores narrow
    return b->whole;            // sees wide narrow
}

int constant_indexes_are_told_apart(int n) {
    int a[4], m[2][2], i = 1;
    a[0] = 1;                   // stores zero
    a[i] = 2;                   // stores one
    a[n] = 3;                   // stores any
    m[0][1] = 4;                // stores upper
    m[1][0] = 5;                // stores lower
    n = m[1][0];                // sees lower
    return *(a + 1);            // sees one any
}

int a_loop_carries_a_store(int *a, int n) {
    while (count()) {
        n = a[0];               // sees carried
        a[0] = n;               // stores carried
    }
    return n;
}

int a_constant_decides_a_branch(struct point *p) {
    int debug = 2 - 2;
    p->x = 1;                   // stores live
    if (debug)
        p->x = 2;               // stores dead
    return p->x;                // sees live
}
