struct request { const char *user; const char *action; };

void read_request(struct request *request);
void run(const char *command);
int is_known(const char *action);
