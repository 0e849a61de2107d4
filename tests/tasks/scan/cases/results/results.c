#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void drop_Bad273(void) { setuid(getuid()); }
void drop_Ok(void) { if (setuid(getuid()) != 0) abort(); }
int number_Bad252(void) { int n; scanf("%d", &n); return n; }
int with_default_Ok(const char *text) { int n = 80; sscanf(text, "%d", &n); return n; }
int number_Ok(void) { int n; return scanf("%d", &n) == 1 ? n : 0; }
int end_of_input_Bad253(void) { int n; return scanf("%d", &n) != 0 ? n : 0; }
int never_negative_Bad253(char *to, FILE *in) { return fread(to, 1, 8, in) < 0; }
void on_purpose_Ok(int pipe) { char byte; (void)read(pipe, &byte, 1); }
void output_Ok(void) { puts("done"); }
