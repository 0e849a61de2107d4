void trace(const char *fmt, ...);
