#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct MYSQL MYSQL;

int sqlite3_exec(sqlite3 *db, const char *sql, int (*row)(void *, int, char **, char **), void *arg, char **error);
int sqlite3_prepare_v2(sqlite3 *db, const char *sql, int size, sqlite3_stmt **stmt, const char **tail);
int sqlite3_bind_text(sqlite3_stmt *stmt, int index, const char *text, int size, void (*release)(void *));
int sqlite3_step(sqlite3_stmt *stmt);
int sqlite3_finalize(sqlite3_stmt *stmt);
int mysql_query(MYSQL *conn, const char *sql);
unsigned long mysql_real_escape_string(MYSQL *conn, char *to, const char *from, unsigned long length);

enum { SQLITE_OK = 0, SQLITE_DONE = 101 };

int add_tag_flawed(sqlite3 *db)
{
    char tag[50];
    char sql[128];

    if (!fgets(tag, sizeof(tag), stdin))
        return -1;
    tag[strcspn(tag, "\n")] = '\0';
    snprintf(sql, sizeof(sql), "INSERT INTO tags(name) VALUES('%s');", tag);
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : -1;
}

int add_tag_fixed(sqlite3 *db)
{
    char tag[50];
    sqlite3_stmt *stmt;

    if (!fgets(tag, sizeof(tag), stdin))
        return -1;
    tag[strcspn(tag, "\n")] = '\0';
    if (sqlite3_prepare_v2(db, "INSERT INTO tags(name) VALUES(?);", -1, &stmt, NULL) != SQLITE_OK)
        return -1;
    int rc = sqlite3_bind_text(stmt, 1, tag, -1, NULL);
    if (rc == SQLITE_OK)
        rc = sqlite3_step(stmt);
    sqlite3_finalize(stmt);
    return rc == SQLITE_DONE ? 0 : -1;
}

int count_visit_flawed(MYSQL *conn)
{
    char query[300];
    const char *page = getenv("PATH_INFO");

    if (page == NULL || strlen(page) > 100)
        return 1;
    strcpy(query, "UPDATE pages SET visits = visits + 1 WHERE slug = '");
    strcat(query, page);
    strcat(query, "'");
    return mysql_query(conn, query);
}

int count_visit_fixed(MYSQL *conn)
{
    char query[300];
    char escaped[201];
    const char *page = getenv("PATH_INFO");

    if (page == NULL || strlen(page) > 100)
        return 1;
    if (mysql_real_escape_string(conn, escaped, page, strlen(page)) == (unsigned long)-1)
        return 1;
    snprintf(query, sizeof query, "UPDATE pages SET visits = visits + 1 WHERE slug = '%s'", escaped);
    return mysql_query(conn, query);
}
