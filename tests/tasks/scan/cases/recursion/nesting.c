#include <stdio.h>

void group_Bad674(FILE *in) { int c; while ((c = getc(in)) != EOF && c != ')') if (c == '(') group_Bad674(in); }
void group_Ok(FILE *in, int depth) { int c; while ((c = getc(in)) != EOF && c != ')') if (c == '(' && depth < 50) group_Ok(in, depth + 1); }
void countdown_Ok(FILE *in, int left) { if (left && getc(in) == '(') countdown_Ok(in, left - 1); }
