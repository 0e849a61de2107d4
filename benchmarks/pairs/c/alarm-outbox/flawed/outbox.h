int outbox_post(int sock, char *message);
