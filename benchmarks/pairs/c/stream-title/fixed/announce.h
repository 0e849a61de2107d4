int announce_title(const char *title);
