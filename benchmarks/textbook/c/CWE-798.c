#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct MYSQL MYSQL;

MYSQL *mysql_real_connect(MYSQL *conn, const char *host, const char *user, const char *passwd, const char *db,
                          unsigned int port, const char *unix_socket, unsigned long flags);
int verify_stored_hash(const char *user, const char *password);

int open_inventory_flawed(MYSQL *conn, const char *host)
{
    if (!mysql_real_connect(conn, host, "stock", "Tr0lley-barn-71", "inventory", 3306, NULL, 0)) {
        fputs("database unavailable\n", stderr);
        return -1;
    }
    return 0;
}

int open_inventory_fixed(MYSQL *conn, const char *host)
{
    const char *password = getenv("INVENTORY_DB_PASSWORD");

    if (password == NULL)
        return -1;
    if (!mysql_real_connect(conn, host, "stock", password, "inventory", 3306, NULL, 0)) {
        fputs("database unavailable\n", stderr);
        return -1;
    }
    return 0;
}

int unlock_console_flawed(const char *password)
{
    if (password == NULL)
        return 0;
    if (strcmp(password, "maple#Service9") == 0) {
        puts("Console unlocked");
        return 1;
    }
    puts("Access denied");
    return 0;
}

int unlock_console_fixed(const char *password)
{
    if (password == NULL)
        return 0;
    if (verify_stored_hash("service", password) == 1) {
        puts("Console unlocked");
        return 1;
    }
    puts("Access denied");
    return 0;
}
