/* The libraries' headers are left out, as they often are on the machine that scans. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>

void shell_Bad78(int peer) {
    char host[64] = "", command[80];
    recv(peer, host, sizeof host - 1, 0);
    snprintf(command, sizeof command, "ping %s", host);
    system(command);
}

void argument_Ok(int peer) {
    char host[64] = "";
    recv(peer, host, sizeof host - 1, 0);
    execl("/bin/ping", "ping", "--", host, NULL);
}

void log_Bad134(int peer) {
    char line[64] = "";
    recv(peer, line, sizeof line - 1, 0);
    syslog(LOG_INFO, line);
}

void log_Ok(int peer) {
    char line[64] = "";
    recv(peer, line, sizeof line - 1, 0);
    syslog(LOG_INFO, "%s", line);
}

void path_Bad22(void) {
    unlink(getenv("QUERY_STRING"));
}

void sqlite_Bad89(void *db) {
    sqlite3_exec(db, sqlite3_mprintf("delete from users where name = '%s'", getenv("QUERY_STRING")), 0, 0, 0);
}

void sqlite_Ok(void *db) {
    sqlite3_exec(db, sqlite3_mprintf("delete from users where name = %Q", getenv("QUERY_STRING")), 0, 0, 0);
}

void mysql_Bad89(void *db) {
    char query[200];
    snprintf(query, sizeof query, "delete from users where name = '%s'", getenv("QUERY_STRING"));
    mysql_query(db, query);
}

void mysql_Ok(void *db) {
    char name[100], query[200];
    mysql_real_escape_string(db, name, getenv("QUERY_STRING"), 40);
    snprintf(query, sizeof query, "delete from users where name = '%s'", name);
    mysql_query(db, query);
}

void postgres_Bad89(void *db) {
    char query[200];
    snprintf(query, sizeof query, "delete from users where name = '%s'", getenv("QUERY_STRING"));
    PQexec(db, query);
}

void postgres_Ok(void *db) {
    const char *values[] = {getenv("QUERY_STRING")};
    PQexecParams(db, "delete from users where name = $1", 1, 0, values, 0, 0, 0);
}

void cipher_Bad327(void *context, const unsigned char *key, const unsigned char *iv) {
    EVP_EncryptInit_ex(context, EVP_des_cbc(), 0, key, iv);
}

void cipher_Ok(void *context, const unsigned char *key, const unsigned char *iv) {
    EVP_EncryptInit_ex(context, EVP_aes_256_gcm(), 0, key, iv);
}

void curl_Bad295(void *curl) {
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
}

void curl_Ok(void *curl) {
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 1L);
}

void curl_address_Bad918(void *curl) {
    curl_easy_setopt(curl, CURLOPT_URL, getenv("QUERY_STRING"));
}

void xml_Bad611(const char *text, int size) {
    xmlReadMemory(text, size, "a.xml", 0, XML_PARSE_NOENT);
}

void xml_Ok(const char *text, int size) {
    xmlReadMemory(text, size, "a.xml", 0, XML_PARSE_NONET);
}
