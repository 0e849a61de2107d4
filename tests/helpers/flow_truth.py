"""Which store each load of a generated program really saw, from running an instrumented twin of it."""

import re
import subprocess
from typing import NamedTuple

from helpers.flow_programs import RECORDS, marked_program

from poem.analysis.facts import flow_facts
from poem.program.lowering import lower_source
from poem.program.program import Program

RUNS = 200  # of each program, with other inputs
# All memory comes from one arena and is never reused. Beside each word stands the store that wrote it last.
_RUNTIME = """
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
enum { WORDS = 1 << 18, MARKS = 2048, DEAD = -1 };
static _Alignas(8) int arena[WORDS];
static int writer[WORDS], used, fuel, program;
static char seen[MARKS][MARKS];
static unsigned long long state;
static jmp_buf stop;
int input(void) { state = state * 6364136223846793005ULL + 1442695040888963407ULL; return state >> 40; }
static void *fresh(int size) {
    int *start = arena + used;
    used += (size + 7) / 8 * 2;
    return start;
}
static void note(int store, int load) {
    if (!seen[store][load]) printf("%d %d %d\\n", program, store, load);
    seen[store][load] = 1;
}
static void *touch(int mark, void *at, int size, int is_store) {
    int *word = writer + ((int *)at - arena);
    if (*word == DEAD || !fuel--) longjmp(stop, 1);  /* C gives no meaning to a local that has ended */
    note(0, mark);
    for (; size; size -= 4, word++)
        if (is_store) *word = mark;
        else note(*word, mark);
    return at;
}
static void move(int mark, void *to, void *from, int size) {
    touch(mark, from, size, 0);
    memmove(touch(mark, to, size, 1), from, size);
}
struct local { void *at; int size; };
static void end(struct local *local) { memset(writer + ((int *)local->at - arena), DEAD, local->size); }
static void run(int number, void (*start)(void), int runs) {
    program = number;
    memset(seen, 0, sizeof seen);
    while (runs--) {
        memset(arena, 0, used * 4), memset(writer, 0, used * 4);
        used = 0, fuel = 3000, state = runs;
        if (!setjmp(stop)) start();
    }
}
#define LOAD(mark, place) (*({ __auto_type at = &(place); (typeof(at))touch(mark, at, sizeof *at, 0); }))
#define STORE(mark, place, value) \\
    ({ __auto_type new = value; __auto_type to = &(place); *(typeof(to))touch(mark, to, sizeof *to, 1) = new; })
#define LOCAL(name) name = fresh(sizeof *name); \\
    __attribute__((cleanup(end))) struct local name##_life = {name, sizeof *name}
#define malloc fresh
"""
_DECLARATION = re.compile(r"((?:int|struct \w+) \**)\(\*(\w+)\)(\[4\])?;")


class Comparison(NamedTuple):
    """Pairs are of the spans, in `text`, of a store and a load."""

    seed: int
    text: str
    executed: set  # of spans
    observed: set
    edges: set
    bounds: list


def compare(seeds, folder):
    programs = [_Rendering(marked_program(seed), number) for number, seed in enumerate(seeds)]
    starts = "".join(f"run({number}, start{number}, {RUNS});\n" for number in range(len(programs)))
    records = RECORDS.partition("int input")[0]
    twins = "".join(program.twin for program in programs)
    (folder / "twin.c").write_text(f"{_RUNTIME}{records}{twins}int main(void) {{\n{starts}}}\n")
    subprocess.run(["gcc", "-w", "-O0", "-fwrapv", "twin.c", "-o", "twin"], cwd=folder, check=True)
    output = subprocess.run([folder / "twin"], capture_output=True, text=True, check=True).stdout
    executed, observed = [set() for _ in programs], [set() for _ in programs]
    for line in output.splitlines():
        number, store, load = map(int, line.split())
        spans = programs[number].spans
        executed[number].add(spans[load])
        if store:
            observed[number].add((spans[store], spans[load]))
    for seed, program, ran, pairs in zip(seeds, programs, executed, observed, strict=True):
        facts = flow_facts(Program.of([lower_source(program.text.encode(), "c", "p.c")]), cache=False)
        memory = [edge for edge in facts.edges["p.c"] if edge.relation == "Memory"]
        edges = {(program.span(edge.source.location), program.span(edge.target.location)) for edge in memory}
        yield Comparison(seed, program.text, ran, pairs, edges, facts.bounds)


class _Rendering:
    """A marked program as plain `text`, with the `spans` of its marks there, and as its `twin`."""

    def __init__(self, marked, number):
        self.text, self.spans, self._parameters = RECORDS, [None], {}
        twin, open_marks = "", []
        for piece in re.split(r"(@.`|')", marked):
            if piece.startswith("@"):
                open_marks.append((piece[1], len(self.text), len(twin)))
            elif piece == "'":
                kind, start, twin_start = open_marks.pop()
                twin = twin[:twin_start] + _instrumented(kind, len(self.spans), twin[twin_start:])
                self.spans.append((start, len(self.text)))
                if kind == "P":
                    self._parameters[len(self.text)] = self.spans[-1]
            else:
                self.text, twin = self.text + piece, twin + piece
        self.twin = _twin(twin, number)

    def span(self, location):
        """A parameter's location may include its type."""
        return self._parameters.get(location.end, (location.start, location.end))


def _instrumented(kind, mark, text):
    if kind == "M":
        return text.replace("memmove(", f"move({mark}, ", 1)
    return {"L": f"LOAD({mark}, {text})", "S": f"STORE({mark}, {text}", "P": f"given{mark}_{text}"}[kind]


def _twin(text, number):
    """Each variable becomes a pointer into the arena."""
    text = re.sub(r"\b(f\d|g_\d|main)\b", rf"\1_{number}", text)
    text = re.sub(r"\b[gv]_\w+", r"(*\g<0>)", text)
    text = re.sub(r" = (.*?)(;|(?=\) \{$))", r", \1)\2", text, flags=re.MULTILINE)
    lines, start = [], ""
    for line in text.splitlines():
        if declared := _DECLARATION.fullmatch(line):
            name = declared[2]
            line += f" LOCAL({name});" if name.startswith("v_") else ""
            start += f"{name} = fresh(sizeof *{name}); " if name.startswith("g_") else ""
        elif line.endswith(";") and re.match(r"(int|struct node) \*?f\d", line):
            line = re.sub(r"\(\*v_\w+\)", "", line)
        for given, mark, name in re.findall(r"(given(\d+)_(\w+))", line):
            line += f" typeof({given}) *{name}; LOCAL({name}); STORE({mark}, *{name}, {given});"
        lines.append(line)
    return "\n".join(lines) + f"\nstatic void start{number}(void) {{ {start}main_{number}(); }}\n"
