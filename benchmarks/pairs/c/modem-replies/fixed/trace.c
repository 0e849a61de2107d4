#include <stdarg.h>
#include <stdio.h>
#include "trace.h"

void trace(const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    vfprintf(stderr, fmt, ap);
    va_end(ap);
}
