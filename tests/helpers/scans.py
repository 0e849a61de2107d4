"""Code with known flaws, for the tests of what a scan shows."""

TWICE = """void drop(char *text, int size) {
    char *buffer = malloc(size);
    if (buffer == NULL)
        return;
    fill(buffer, text, size);
    free(buffer);
    finish(size);
    free(buffer);
}
"""
SOUND = "int add(int a, int b) {\n    return a + b;\n}\n"
# Each of its flaws lies on a path of its own, since the first on a path ends it.
SEVERAL = """#include <stdlib.h>
int several(char *text, int way) {
    if (way == 1) {
        free(text);
        free(text);
    }
    if (way == 2) {
        int *none = NULL;
        return *none;
    }
    if (way == 3) {
        char *lost = malloc(8);
        return lost != NULL;
    }
    return 0;
}
"""
ACROSS_FILES = {
    "user.c": "#include <stdlib.h>\nvoid drop(char *text);\nvoid use(char *text) {\n    free(text);\n    drop(text);\n}\n",
    "drop.c": "#include <stdlib.h>\nvoid drop(char *text) {\n    free(text);\n}\n",
}


def names(result):
    return [line["function"] for line in result.lines]


def found(result, key="findings"):
    """The path, weakness and line of each."""
    return sorted((line["path"], one["cwe"], one["line"]) for line in result.lines for one in line[key])
