#include <stdlib.h>
#include <unistd.h>

void requested_program_Bad78(void) {
    const char *program = getenv("QUERY_STRING");
    if (program)
        execlp(program, program, (char *)0);
}

void own_editor_Ok(void) {
    const char *editor = getenv("EDITOR");
    if (editor)
        execlp(editor, editor, (char *)0);
}

static int share_Ok(int workers) { return 1000 / workers; }

int main(int count, char **arguments) { return count > 1 ? share_Ok(atoi(arguments[1])) : 0; }
