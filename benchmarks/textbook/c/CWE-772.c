#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct ring {
    int *slots;
    size_t capacity;
};

char *load_header_flawed(int fd)
{
    char *header = malloc(65);

    if (header == NULL)
        return NULL;
    if (read(fd, header, 64) != 64)
        return NULL;
    header[64] = '\0';
    return header;
}

char *load_header_fixed(int fd)
{
    char *header = malloc(65);

    if (header == NULL)
        return NULL;
    if (read(fd, header, 64) != 64) {
        free(header);
        return NULL;
    }
    header[64] = '\0';
    return header;
}

int has_word_flawed(const char *word)
{
    char line[128];
    FILE *fp = fopen("/usr/share/dict/words", "r");

    if (!fp)
        return -1;
    while (fgets(line, sizeof(line), fp)) {
        line[strcspn(line, "\n")] = '\0';
        if (strcmp(line, word) == 0)
            return 1;
    }
    fclose(fp);
    return 0;
}

int has_word_fixed(const char *word)
{
    char line[128];
    int found = 0;
    FILE *fp = fopen("/usr/share/dict/words", "r");

    if (!fp)
        return -1;
    while (!found && fgets(line, sizeof(line), fp)) {
        line[strcspn(line, "\n")] = '\0';
        if (strcmp(line, word) == 0)
            found = 1;
    }
    fclose(fp);
    return found;
}

int dial_peer_flawed(const struct sockaddr *peer, socklen_t size)
{
    int s = socket(AF_INET, SOCK_STREAM, 0);

    if (s == -1)
        return -1;
    if (connect(s, peer, size) == -1) {
        perror("connect");
        return -1;
    }
    return s;
}

int dial_peer_fixed(const struct sockaddr *peer, socklen_t size)
{
    int s = socket(AF_INET, SOCK_STREAM, 0);

    if (s == -1)
        return -1;
    if (connect(s, peer, size) == -1) {
        perror("connect");
        close(s);
        s = -1;
    }
    return s;
}

void list_spool_flawed(void)
{
    struct dirent *entry;
    DIR *dir = opendir("spool");

    if (dir != NULL) {
        while ((entry = readdir(dir)) != NULL) {
            if (entry->d_name[0] != '.')
                puts(entry->d_name);
        }
    }
}

void list_spool_fixed(void)
{
    struct dirent *entry;
    DIR *dir = opendir("spool");

    if (dir != NULL) {
        while ((entry = readdir(dir)) != NULL) {
            if (entry->d_name[0] != '.')
                puts(entry->d_name);
        }
        closedir(dir);
    }
}

struct ring *create_ring_flawed(size_t capacity)
{
    struct ring *r = malloc(sizeof *r);
    if (!r)
        return NULL;
    r->slots = calloc(capacity, sizeof *r->slots);
    if (!r->slots)
        return NULL;
    r->capacity = capacity;
    return r;
}

struct ring *create_ring_fixed(size_t capacity)
{
    struct ring *r = malloc(sizeof *r);
    if (!r)
        return NULL;
    r->slots = calloc(capacity, sizeof *r->slots);
    if (!r->slots)
        goto no_slots;
    r->capacity = capacity;
    return r;
no_slots:
    free(r);
    return NULL;
}

void print_keys_flawed(const char *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *key = strdup(entries[i]);
        if (key == NULL)
            break;
        key[strcspn(key, ":")] = '\0';
        if (key[0] == '#')
            continue;
        printf("%zu %s\n", i, key);
        free(key);
    }
}

void print_keys_fixed(const char *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *key = strdup(entries[i]);
        if (key == NULL)
            break;
        key[strcspn(key, ":")] = '\0';
        if (key[0] != '#')
            printf("%zu %s\n", i, key);
        free(key);
    }
}
