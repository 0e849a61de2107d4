#include "config.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct message { char *text; int uses; struct message *next, **link; project_lock_t lock; };
static char *cache;

static void drop(struct message *m) { if (!m) return; free(m->text); free(m); }
static void drop_text(struct message *m) { free(m->text); }
static void reset_text(struct message *m) { free(m->text); m->text = strdup(""); }
static void refill(struct message *m) { m->text = strdup(""); }
static void unref(struct message *m) { if (--m->uses == 0) free(m); }
static void show(const struct message *m) { puts(m->text); }
void fill_cache(void) { cache = strdup(""); }
static void show_cache(void) { puts(cache); }
static void clear(char **text) { free(*text); *text = NULL; }
static char *stale(void) { char *text = malloc(4); free(text); return text; }

void field_Bad416(struct message *m) { free(m->text); m->text[0] = 0; }
void field_Ok(struct message *m) { free(m->text); m->text = malloc(4); m->text[0] = 0; }
void alias_Bad415(char *text) { char *other = text; free(text); free(other); }
void inner_pointer_Bad416(char *text) { char *rest = text + 1; free(text); *rest = 0; }
int callee_frees_Bad416(struct message *m) { drop(m); return m->uses; }
void callee_frees_field_Bad415(struct message *m) { drop_text(m); free(m->text); }
void callee_frees_again_Bad415(struct message *m) { free(m->text); drop(m); }
void callee_uses_Bad416(struct message *m) { free(m->text); show(m); }
void callee_replaces_Ok(struct message *m) { reset_text(m); puts(m->text); }
void callee_refills_Ok(struct message *m) { free(m->text); refill(m); puts(m->text); }
void callee_clears_Ok(char *text) { clear(&text); free(text); }
int counted_Ok(struct message *m) { unref(m); return m->uses; }
void global_Bad416(void) { free(cache); show_cache(); }
void returned_Bad416(void) { puts(stale()); }
void list_Bad416(struct message *m) { for (; m; m = m->next) free(m); }
void list_Ok(struct message *m) { while (m) { struct message *next = m->next; free(m); m = next; } }
void unlinked_Ok(struct message *head) { struct message *m = head->next; *m->link = m->next; free(m); head->next->uses = 0; }
void elements_Ok(char **rows, int n) { for (int i = 0; i < n; i++) free(rows[i]); free(rows); }
void loop_Bad415(char *text, int n) { for (int i = 0; i < n; i++) { if (work(i) < 0) free(text); } free(text); }
void error_path_Bad415(char *text) { if (work(0) < 0) { free(text); goto out; } work(1); out: free(text); }
void jump_back_Ok(char *text) { if (0) { again: work(1); } free(text); if (work(0)) { text = 0; goto again; } }
void same_condition_Ok(char *text, int own) { if (own) free(text); if (!own) puts(text); }
void flag_Ok(char *text) { int gone = 0; if (work(0)) { free(text); gone = 1; } if (!gone) free(text); }
void flag_Bad416(char *text) { int gone = 0; if (work(0)) { free(text); gone = 1; } if (gone) puts(text); }
void address_printed_Ok(char *text) { free(text); printf("%p", text); }
void read_again_Ok(char *line, size_t size) { free(line); getline(&line, &size, stdin); puts(line); }
void closed_twice_Bad1341(int descriptor) { close(descriptor); close(descriptor); }
void FN_unrelated_conditions_Bad416(char *text, int a, int b) { if (a) free(text); if (b) puts(text); }
