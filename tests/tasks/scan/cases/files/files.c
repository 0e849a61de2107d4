#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int rights_Bad367(const char *path) { if (access(path, W_OK) != 0) return -1; return open(path, O_WRONLY); }
int link_Bad367(const char *path) { struct stat s; return lstat(path, &s) == 0 && S_ISREG(s.st_mode) ? open(path, O_RDONLY) : -1; }
int descriptor_Ok(const char *path) { struct stat s; int d = open(path, O_WRONLY); if (fstat(d, &s)) { close(d); return -1; } return d; }
int exclusive_Ok(const char *path) { return access(path, F_OK) ? open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) : -1; }
int other_path_Ok(const char *path, const char *log) { return access(path, R_OK) ? -1 : open(log, O_WRONLY); }
FILE *fixed_name_Bad377(void) { return fopen("/tmp/report.txt", "w"); }
FILE *only_read_Ok(void) { return fopen("/tmp/report.txt", "r"); }
FILE *process_number_Bad377(void) { char name[32]; snprintf(name, sizeof name, "/tmp/job.%d", getpid()); return fopen(name, "w"); }
int template_Ok(void) { char name[] = "/tmp/job.XXXXXX"; return mkstemp(name); }
int guarded_mode_Bad367(const char *path) { struct stat s; return lstat(path, &s) == 0 && S_ISREG(s.st_mode) ? chmod(path, 0644) : -1; }
int folder_mode_Ok(const char *path) { struct stat s; return stat(path, &s) == 0 && S_ISDIR(s.st_mode) ? chmod(path, 0755) : -1; }
