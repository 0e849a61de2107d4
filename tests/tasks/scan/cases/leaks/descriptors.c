#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct source { int descriptor; };
void watch(int descriptor);
static void finish(int descriptor) { close(descriptor); }

int early_return_Bad775(const char *path, char *to) {
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0) return -1;
    if (read(descriptor, to, 4) != 4) return -1;
    return close(descriptor);
}

int folder_Bad775(const char *path) { DIR *folder = opendir(path); return folder && readdir(folder); }
void failed_Ok(const char *path) { int descriptor = open(path, O_RDONLY); if (descriptor != -1) close(descriptor); }
void callee_closes_Ok(const char *path) { finish(open(path, O_RDONLY)); }
void stored_Ok(struct source *source, const char *path) { source->descriptor = open(path, O_RDONLY); }
void unknown_callee_Ok(const char *path) { watch(open(path, O_RDONLY)); }
FILE *wrapped_Ok(const char *path) { return fdopen(open(path, O_RDONLY), "r"); }
