/* Goes to the top of each file with probes, after definitions of POEM_WORDS and POEM_SAMPLES. It includes no header,
   since that could come before the file's own feature macros. The probes write to a table of 64-bit words, in the
   file that $POEM_PROBES names. */
#ifndef POEM_RUNTIME
#define POEM_RUNTIME
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#define POEM_IS_CLANG 1
#else
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wduplicated-branches"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#define POEM_IS_CLANG 0
#endif
#define POEM_TEXT(prefix) #prefix
#define POEM_PREFIX(prefix) POEM_TEXT(prefix)
#define POEM_LIBC(name) __asm__(POEM_PREFIX(__USER_LABEL_PREFIX__) name)
#define POEM_INLINE extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#define POEM_SHARED __attribute__((__weak__, __visibility__("default")))
#ifdef __cplusplus
extern "C" {
#endif
typedef __UINT64_TYPE__ poem_word;
char *poem_getenv(const char *) POEM_LIBC("getenv");
int poem_open(const char *, int, ...) POEM_LIBC("open");
int poem_close(int) POEM_LIBC("close");
void *poem_mmap(void *, __SIZE_TYPE__, int, int, int, long) POEM_LIBC("mmap");
void *poem_signal(int, void (*)(int)) POEM_LIBC("signal");
int poem_setitimer(int, const long *, long *) POEM_LIBC("setitimer");
long poem_clock(void) POEM_LIBC("clock");

enum { POEM_STARTS, POEM_CLANG_FILES, POEM_CLOCK_TICKS, POEM_HEAD };
POEM_SHARED poem_word poem_spare[POEM_WORDS];
POEM_SHARED poem_word *poem_table = poem_spare;
POEM_SHARED __attribute__((__tls_model__("initial-exec"))) __thread volatile int poem_loop;

POEM_INLINE poem_word poem_ticks(void) {
#if defined __x86_64__
    unsigned poem_low, poem_high;
    __asm__ __volatile__("lfence; rdtsc; lfence" : "=a"(poem_low), "=d"(poem_high) : : "memory");
    return (poem_word)poem_high << 32 | poem_low;
#elif defined __aarch64__
    poem_word poem_now;
    __asm__ __volatile__("isb; mrs %0, cntvct_el0; isb" : "=r"(poem_now) : : "memory");
    return poem_now;
#else
    return (poem_word)poem_clock();
#endif
}

/* Sampling: a loop leaves its number in poem_loop, and a timer's signal counts what it finds there. */
POEM_INLINE int poem_enter(int poem_number) {
    int poem_outer = poem_loop;
    poem_loop = poem_number;
    return poem_outer;
}
POEM_INLINE void poem_leave(const int *poem_outer) { poem_loop = *poem_outer; }
static void poem_sample(int poem_number) {
    (void)poem_number;
    if ((unsigned)poem_loop < POEM_WORDS - POEM_HEAD) poem_table[POEM_HEAD + poem_loop]++;
}
#define POEM_MARK(n) int poem_##n __attribute__((__cleanup__(poem_leave), __unused__)) = poem_enter(n + 1);

/* Counting: for each loop its entries, its iterations, and the sum of each entry's iterations squared. */
typedef struct { poem_word poem_trips; int poem_number; } poem_count;
POEM_INLINE void poem_counted(const poem_count *poem_it) {
    poem_word *poem_row = poem_table + POEM_HEAD + 3 * poem_it->poem_number;
    poem_row[0] += 1;
    poem_row[1] += poem_it->poem_trips;
    poem_row[2] += poem_it->poem_trips * poem_it->poem_trips;
}
#define POEM_COUNT(n) poem_count poem_##n __attribute__((__cleanup__(poem_counted))) = {0, n};
#define POEM_TRIP(n) if (!++poem_##n.poem_trips) {} else

/* Taking turns: a turn is `length` entries of a loop. The table says which variant has each turn, and gets the ticks
   and the number of its last entries, by which time the variant is warm. */
enum { POEM_TURNS = 256, POEM_TIMED = 64 };
typedef struct { poem_word poem_start, *poem_turn; int poem_variant; } poem_timer; /* with a start of 0, untimed */
POEM_INLINE poem_timer poem_begin(int poem_number, poem_word poem_length) {
    poem_word *poem_row = poem_table + POEM_HEAD + (1 + 3 * POEM_TURNS) * poem_number, poem_entry = poem_row[0]++;
    poem_timer poem_it;
    poem_it.poem_turn = poem_row + 1 + 3 * (poem_entry / poem_length % POEM_TURNS);
    poem_it.poem_variant = (int)poem_it.poem_turn[0];
    poem_it.poem_start = poem_entry % poem_length + POEM_TIMED >= poem_length;
    return poem_it;
}
POEM_INLINE void poem_end(const poem_timer *poem_it) {
    if (poem_it->poem_start) {
        poem_word poem_now = poem_ticks();
        poem_it->poem_turn[1] += poem_now - poem_it->poem_start;
        poem_it->poem_turn[2] += 1;
    }
}
#define POEM_TURN(n, length) poem_timer poem_##n __attribute__((__cleanup__(poem_end))) = poem_begin(n, length);
/* Equal code must get equal times, so the choice of the variant is not timed, and each starts on a cache line.
   The variant's number keeps a compiler from merging the starts. */
#define POEM_START(n, variant) \
    __asm__ __volatile__(".p2align 6" : : "i"(variant)); \
    if (poem_##n.poem_start) poem_##n.poem_start = poem_ticks();

__attribute__((__constructor__)) static void poem_start(void) {
    /* The same numbers on Linux, macOS and the BSDs. */
    enum { poem_rdwr = 2, poem_read_write = 3, poem_map_shared = 1, poem_sigprof = 27, poem_itimer_prof = 2 };
    static const long poem_interval[4] = {0, 1000, 0, 1000};
    const char *poem_path = poem_getenv("POEM_PROBES");
    int poem_file = poem_path && poem_table == poem_spare ? poem_open(poem_path, poem_rdwr) : -1;
    if (poem_file >= 0) {
        void *poem_map = poem_mmap((void *)0, sizeof poem_spare, poem_read_write, poem_map_shared, poem_file, 0);
        poem_word poem_least = ~(poem_word)0;
        int poem_try;
        poem_close(poem_file);
        if (poem_map == (void *)-1) return;
        poem_table = (poem_word *)poem_map;
        poem_table[POEM_STARTS]++;
        for (poem_try = 0; poem_try < 16; poem_try++) {
            poem_word poem_sum = 0, poem_before;
            int poem_pass;
            for (poem_pass = 0; poem_pass < 32; poem_pass++) {
                poem_before = poem_ticks();
                poem_sum += poem_ticks() - poem_before;
            }
            if (poem_sum < poem_least) poem_least = poem_sum;
        }
        poem_table[POEM_CLOCK_TICKS] = poem_least / 32;
        if (POEM_SAMPLES) {
            poem_signal(poem_sigprof, poem_sample);
            poem_setitimer(poem_itimer_prof, poem_interval, (long *)0);
        }
    }
    poem_table[POEM_CLANG_FILES] += POEM_IS_CLANG;
}
#ifdef __cplusplus
}
#endif
#endif
