#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct job {
    char *title;
    int priority;
};

int verify_block(const unsigned char *data, size_t size);
int try_upload(const char *payload);
int title_allowed(const char *title);

int check_block_flawed(FILE *in)
{
    int ok = 1;
    unsigned char *block = malloc(1024);

    if (!block)
        return 0;
    if (fread(block, 1, 1024, in) != 1024) {
        free(block);
        ok = 0;
    } else {
        ok = verify_block(block, 1024);
    }
    free(block);
    return ok;
}

int check_block_fixed(FILE *in)
{
    int ok = 1;
    unsigned char *block = malloc(1024);

    if (!block)
        return 0;
    if (fread(block, 1, 1024, in) != 1024) {
        ok = 0;
    } else {
        ok = verify_block(block, 1024);
    }
    free(block);
    return ok;
}

int relay_comment_flawed(const char *comment)
{
    int rc = -1;
    char *text = strdup(comment);

    if (text == NULL)
        goto done;
    text[strcspn(text, "\n")] = 0;
    if (text[0] == 0)
        goto done;
    rc = try_upload(text);
    free(text);
    puts("comment handled");
done:
    free(text);
    return rc;
}

int relay_comment_fixed(const char *comment)
{
    int rc = -1;
    char *text = strdup(comment);

    if (text == NULL)
        goto done;
    text[strcspn(text, "\n")] = 0;
    if (text[0] == 0)
        goto done;
    rc = try_upload(text);
    free(text);
    text = NULL;
    puts("comment handled");
done:
    free(text);
    return rc;
}

void print_label_flawed(const char *label)
{
    char *original = strdup(label);
    if (!original)
        return;
    char *shown = original;
    printf("label: %s (%zu bytes)\n", shown, strlen(shown));
    free(shown);
    free(original);
}

void print_label_fixed(const char *label)
{
    char *original = strdup(label);
    if (!original)
        return;
    const char *shown = original;
    printf("label: %s (%zu bytes)\n", shown, strlen(shown));
    free(original);
}

int upload_counter_flawed(int counter)
{
    char *payload = malloc(32);

    if (payload == NULL)
        return -1;
    snprintf(payload, 32, "count=%d", counter);
    int status = try_upload(payload);
    switch (status) {
    case 0:
        puts("stored");
        free(payload);
    default:
        fprintf(stderr, "upload status %d\n", status);
        free(payload);
    }
    return status;
}

int upload_counter_fixed(int counter)
{
    char *payload = malloc(32);

    if (payload == NULL)
        return -1;
    snprintf(payload, 32, "count=%d", counter);
    int status = try_upload(payload);
    switch (status) {
    case 0:
        puts("stored");
        free(payload);
        break;
    default:
        fprintf(stderr, "upload status %d\n", status);
        free(payload);
    }
    return status;
}

struct job *new_job_flawed(const char *title, int priority)
{
    struct job *job = calloc(1, sizeof(*job));
    if (!job)
        return NULL;
    job->title = strdup(title);
    if (!job->title)
        goto fail;
    if (!title_allowed(job->title)) {
        free(job->title);
        goto fail;
    }
    job->priority = priority;
    return job;
fail:
    free(job->title);
    free(job);
    return NULL;
}

struct job *new_job_fixed(const char *title, int priority)
{
    struct job *job = calloc(1, sizeof(*job));
    if (!job)
        return NULL;
    job->title = strdup(title);
    if (!job->title)
        goto fail;
    if (!title_allowed(job->title)) {
        free(job->title);
        goto fail;
    }
    job->priority = priority;
    return job;
fail:
    free(job);
    return NULL;
}
