#include <stdio.h>

static int read_group(FILE *in)
{
    int c;

    while ((c = fgetc(in)) != EOF) {
        if (c == ')')
            return 0;
        if (c == '(' && read_group(in) != 0)
            return -1;
    }
    return -1;
}

int main(void)
{
    if (fgetc(stdin) != '(' || read_group(stdin) != 0) {
        fputs("malformed manifest\n", stderr);
        return 1;
    }
    return 0;
}
