#include <stdio.h>
#include <string.h>
#include "vouchers.h"

int voucher_redeem(MYSQL *db, const char *code)
{
    char sql[320];
    size_t len = strlen(code);

    if (len > 79)
        return -1;
    snprintf(sql, sizeof sql, "UPDATE vouchers SET used = 1 WHERE used = 0 AND code = '%s'", code);
    if (mysql_query(db, sql) != 0)
        return -1;
    return mysql_affected_rows(db) == 1 ? 0 : -1;
}
