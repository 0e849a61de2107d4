#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <libpq-fe.h>

static PGresult *find_subscriber(PGconn *db, const char *account)
{
    const char *params[] = { account };
    return PQexecParams(db, "SELECT plan FROM subscribers WHERE account = $1", 1, NULL, params, NULL, NULL, 0);
}

int status_page(PGconn *db)
{
    const char *info = getenv("PATH_INFO");

    if (info == NULL || info[0] != '/')
        return -1;
    PGresult *res = find_subscriber(db, info + 1);
    int found = PQresultStatus(res) == PGRES_TUPLES_OK && PQntuples(res) > 0;
    printf("Content-Type: text/plain\r\n\r\n%s\n", found ? PQgetvalue(res, 0, 0) : "none");
    PQclear(res);
    return 0;
}
