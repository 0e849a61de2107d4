#include <mysql/mysql.h>

int voucher_redeem(MYSQL *db, const char *code);
