int library_remove(const char *id);
