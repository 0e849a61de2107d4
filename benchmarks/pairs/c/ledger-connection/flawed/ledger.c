#include <stdio.h>
#include <stdlib.h>
#include <mysql/mysql.h>

MYSQL *ledger_connect(void)
{
    const char *pass = "maple-otter-ledger-41";
    MYSQL *db = mysql_init(NULL);

    if (db == NULL)
        return NULL;
    if (mysql_real_connect(db, "localhost", "billing", pass, "ledger", 0, "/run/mysqld/mysqld.sock", 0) == NULL) {
        fprintf(stderr, "ledger: %s\n", mysql_error(db));
        mysql_close(db);
        return NULL;
    }
    return db;
}
