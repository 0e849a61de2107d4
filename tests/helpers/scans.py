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
int several(char *text, int way) { switch (way) {
    case 1:
        free(text);
        free(text);
        break;
    case 2:;
        int *none = NULL;
        return *none;
    case 3:;
        char *lost;
        lost = malloc(8);
        return 1;
    }
    return 0;
}
"""
ACROSS_FILES = {
    "user.c": 'void drop(char *text);\nvoid use(void) {\n    char text[8] = "";\n    drop(text);\n}\n',
    "drop.c": "#include <stdlib.h>\nvoid drop(char *text) {\n    free(text);\n}\n",
}


def names(result):
    return [line["function"] for line in result.lines]


def found(result, key="findings"):
    """The path, weakness and line of each."""
    return sorted((line["path"], one["cwe"], one["line"]) for line in result.lines for one in line[key])
