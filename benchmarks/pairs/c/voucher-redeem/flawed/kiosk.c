#include <stdio.h>
#include <string.h>
#include "vouchers.h"

int kiosk_scan(MYSQL *db)
{
    char code[80];

    if (fgets(code, sizeof code, stdin) == NULL)
        return -1;
    code[strcspn(code, "\r\n")] = '\0';
    return voucher_redeem(db, code);
}
