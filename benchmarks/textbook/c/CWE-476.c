#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point {
    double x, y;
};

struct student {
    int id;
    int grade;
    struct student *next;
};

struct device {
    int id;
    int powered;
};

struct point *make_point_flawed(double x, double y)
{
    struct point *p = malloc(sizeof(struct point));

    p->x = x;
    p->y = y;
    return p;
}

struct point *make_point_fixed(double x, double y)
{
    struct point *p = malloc(sizeof(struct point));

    if (p != NULL) {
        p->x = x;
        p->y = y;
    }
    return p;
}

int wants_colour_flawed(void)
{
    const char *term = getenv("TERM");

    if (strcmp(term, "dumb") == 0)
        return 0;
    return strstr(term, "color") != NULL;
}

int wants_colour_fixed(void)
{
    const char *term = getenv("TERM");

    if (!term)
        term = "dumb";
    if (strcmp(term, "dumb") == 0)
        return 0;
    return strstr(term, "color") != NULL;
}

size_t count_notes_flawed(void)
{
    size_t lines = 0;
    int c;
    FILE *notes = fopen("notes.txt", "r");

    while ((c = getc(notes)) != EOF) {
        if (c == '\n')
            lines++;
    }
    fclose(notes);
    return lines;
}

size_t count_notes_fixed(void)
{
    size_t lines = 0;
    int c;
    FILE *notes = fopen("notes.txt", "r");

    if (notes == NULL) {
        perror("notes.txt");
        return 0;
    }
    while ((c = getc(notes)) != EOF) {
        if (c == '\n')
            lines++;
    }
    fclose(notes);
    return lines;
}

int grade_of_flawed(const struct student *roster, int id)
{
    const struct student *s = roster;

    while (s != NULL && s->id != id)
        s = s->next;
    return s->grade;
}

int grade_of_fixed(const struct student *roster, int id)
{
    const struct student *s = roster;

    while (s != NULL && s->id != id)
        s = s->next;
    return s ? s->grade : -1;
}

int power_on_flawed(struct device *dev)
{
    if (dev == NULL || dev->powered) {
        fprintf(stderr, "cannot start device %d\n", dev->id);
        return -1;
    }
    dev->powered = 1;
    return 0;
}

int power_on_fixed(struct device *dev)
{
    if (dev == NULL)
        return -1;
    if (dev->powered) {
        fprintf(stderr, "cannot start device %d\n", dev->id);
        return -1;
    }
    dev->powered = 1;
    return 0;
}

void print_mailbox_flawed(void)
{
    char address[100];

    if (!fgets(address, sizeof address, stdin))
        return;
    char *at = strchr(address, '@');
    *at = '\0';
    printf("mailbox %s\n", address);
}

void print_mailbox_fixed(void)
{
    char address[100];
    char *at;

    if (!fgets(address, sizeof address, stdin))
        return;
    if ((at = strchr(address, '@')) == NULL)
        return;
    *at = '\0';
    printf("mailbox %s\n", address);
}
