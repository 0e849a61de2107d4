#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int value;
    struct node *next;
};

struct account {
    char *owner;
    long balance;
};

int deliver(const char *text);

size_t clear_list_flawed(struct node *head)
{
    size_t removed = 0;

    for (struct node *n = head; n != NULL; n = n->next) {
        free(n);
        removed++;
    }
    return removed;
}

size_t clear_list_fixed(struct node *head)
{
    size_t removed = 0;
    struct node *following;

    for (struct node *n = head; n != NULL; n = following) {
        following = n->next;
        free(n);
        removed++;
    }
    return removed;
}

int pop_value_flawed(struct node **stack, int fallback)
{
    if (!stack || !*stack)
        return fallback;
    struct node *top = *stack;
    *stack = top->next;
    free(top);
    return top->value;
}

int pop_value_fixed(struct node **stack, int fallback)
{
    if (!stack || !*stack)
        return fallback;
    struct node *top = *stack;
    int value = top->value;
    *stack = top->next;
    free(top);
    return value;
}

int send_notice_flawed(int ticket)
{
    char *text = malloc(80);
    if (text == NULL)
        return -1;
    snprintf(text, 80, "ticket %d was closed", ticket);
    int status = deliver(text);
    free(text);
    if (status != 0) {
        fprintf(stderr, "could not deliver: %s\n", text);
    }
    return status;
}

int send_notice_fixed(int ticket)
{
    char *text = malloc(80);
    if (text == NULL)
        return -1;
    snprintf(text, 80, "ticket %d was closed", ticket);
    int status = deliver(text);
    if (status != 0) {
        fprintf(stderr, "could not deliver: %s\n", text);
    }
    free(text);
    return status;
}

void close_account_flawed(struct account *acct)
{
    if (acct == NULL)
        return;
    printf("final balance: %ld\n", acct->balance);
    free(acct);
    free(acct->owner);
}

void close_account_fixed(struct account *acct)
{
    if (acct == NULL)
        return;
    printf("final balance: %ld\n", acct->balance);
    free(acct->owner);
    free(acct);
}

int *grow_table_flawed(int seed)
{
    int *table = calloc(4, sizeof(int));
    if (!table)
        return NULL;
    int *bigger = realloc(table, 400 * sizeof(int));
    if (!bigger) {
        free(table);
        return NULL;
    }
    memset(bigger + 4, 0, 396 * sizeof(int));
    table[0] = seed;
    return bigger;
}

int *grow_table_fixed(int seed)
{
    int *table = calloc(4, sizeof(int));
    if (!table)
        return NULL;
    int *bigger = realloc(table, 400 * sizeof(int));
    if (!bigger) {
        free(table);
        return NULL;
    }
    table = bigger;
    memset(table + 4, 0, 396 * sizeof(int));
    table[0] = seed;
    return table;
}

char *setting_value_flawed(const char *line)
{
    char *work = strdup(line);
    if (work == NULL)
        return NULL;
    work[strcspn(work, "\r\n")] = '\0';
    char *equals = strchr(work, '=');
    free(work);
    if (equals == NULL)
        return NULL;
    return strdup(equals + 1);
}

char *setting_value_fixed(const char *line)
{
    char *work = strdup(line);
    if (work == NULL)
        return NULL;
    work[strcspn(work, "\r\n")] = '\0';
    char *equals = strchr(work, '=');
    char *result = equals ? strdup(equals + 1) : NULL;
    free(work);
    return result;
}
