#include <stdio.h>
#include <sys/socket.h>
#include <sqlite3.h>

int record_reading(sqlite3 *db, int sock)
{
    char packet[160], serial[48];
    char *sql;
    ssize_t n = recv(sock, packet, sizeof packet - 1, 0);

    if (n <= 0)
        return -1;
    packet[n] = '\0';
    if (sscanf(packet, "SEEN %47[^\r\n]", serial) != 1)
        return -1;

    sql = sqlite3_mprintf("UPDATE meters SET seen_at = unixepoch() WHERE serial = '%s'", serial);
    if (sql == NULL)
        return -1;
    int rc = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return rc == SQLITE_OK ? 0 : -1;
}
