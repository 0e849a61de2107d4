#include <stdlib.h>

struct node { char *name; };
struct list { struct node *first; };

void each_freed_Ok(struct list *list) {
    struct node *node, *next;
    EACH_NODE_SAFE(node, list, next) {
        unlink_node(list, node);
        free(node->name);
        free(node);
    }
}

void used_in_its_round_Bad416(struct list *list) {
    struct node *node, *next;
    EACH_NODE_SAFE(node, list, next) {
        free(node);
        free(node->name);
    }
}
