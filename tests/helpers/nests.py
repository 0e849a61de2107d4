"""Random loop nests, and the comparing of each with its reshaped forms."""

import subprocess
import sys
from pathlib import Path

from helpers.loops import AVX2

from poem.frontend.edits import edited
from poem.tasks.vectorize.restructure.printing import APART_DEFINITION
from poem.tasks.vectorize.restructure.search import Search, Target
from poem.tasks.vectorize.restructure.syntax import read_functions
from poem.tasks.vectorize.vectorizer import STDIN

HEAD = """#include <stddef.h>
#define MIX(x, y) ((x) * 31 + (y))
#define ROW 16
typedef unsigned word;
struct shape { int w; unsigned *p; };
unsigned G[16][ROW], H[16][ROW];
"""
_ARGUMENTS = "word *a, word *b, word *c, struct shape *s, {0} n, {0} m, {0} w"
# The arrays lie apart, coincide or overlap, and a row may be shorter than the loop over it.
_DRIVER = """
static unsigned memory[2304];
static unsigned long digest(const unsigned *p, int n) {{
    unsigned long sum = 0;
    while (n--) sum = sum * 1000003 + *p++;
    return sum;
}}
#define RUN(f) ({{ struct shape s = {{w, memory + offsets[o][2]}}; \\
    for (int x = 0; x < 2304; x++) memory[x] = x * 2654435761u; \\
    for (int x = 0; x < 256; x++) G[x / 16][x % 16] = x * x, H[x / 16][x % 16] = ~x; \\
    f(memory + 8, memory + offsets[o][0], memory + offsets[o][1], &s, n, m, w); \\
    digest(memory, 2304) ^ digest(G[0], 256) * 3 ^ digest(H[0], 256) * 5; }})
int first_difference(void) {{
    static const int offsets[][3] = {{{{600, 1200, 1800}}, {{8, 8, 8}}, {{9, 5, 30}}, {{600, 607, 590}}}};
    static const int sizes[][3] = {{
        {{0, 0, 0}}, {{0, 5, 5}}, {{5, 0, 1}}, {{1, 1, 1}}, {{9, 11, 14}}, {{13, 8, 8}}, {{11, 9, 3}}}};
    for (int o = 0; o < 4; o++)
        for (int z = 0; z < 7; z++) {{
            int n = sizes[z][0], m = sizes[z][1], w = sizes[z][2];
            unsigned long expected;
            {0}
        }}
    return -1;
}}
"""


class _Writer:
    def __init__(self, random):
        self.random, self.type = random, random.choice(["int", "int", "unsigned", "size_t", "long"])
        self.declares, self.names = random.random() < 0.5, 0
        self.arrays = random.sample(["a", "b", "c", "s->p", "G", "H"], random.choice([2, 3]))
        self.forms = {}

    def element(self, counters, array=None):
        choose, array = self.random.choice, array or self.random.choice(self.arrays)
        x, y = (choose(counters) + choose(["", "", "", " + 1", " + 2"]) for _ in range(2))
        if array in "GH":
            return f"{array}[{x}][{y}]"
        forms = [f"({x}) * w + {y}", f"({x}) * ROW + {y}", x, f"(({x}) * s->w + {y}) * 2", f"{x} + m"]
        return f"{array}[{forms[self.forms.setdefault(array, choose([0, 0, 0, 1, 2, 3, 4]))]}]"

    def statement(self, counters, scalars):
        target = self.random.choice([self.element(counters, self.arrays[0]), *scalars])
        values = [self.element(counters, self.random.choice(self.arrays[self.random.random() < 0.75 :])), *scalars]
        line = f"{target} = MIX({target}, {self.random.choice(values)}) + {self.random.choice(counters)};"
        return self.random.choice([line] * 4 + [f"if ({counters[-1]} > 1) {line}", f"{line} // a remark"])

    def header(self, counters):
        name, choose, is_signed = "ijk"[len(counters)], self.random.choice, self.type in ("int", "long")
        limit, start = choose(["n", "m", "n", "m", *counters[-1:]]), f"{self.type} " * self.declares + name
        forms = [f"{start} = 0; {name} < {limit}; {name}++"] * 5 + [
            f"{start} = 1; {name} <= {limit}; ++{name}",
            f"{start} = 1; {name} < {limit}; {name} += 2",
            f"{start} = {limit}; {name} > 0; {name}--",
            f"{start} = {choose(['0', *counters])}; {name} < 7; {name}++",
        ]
        forms += [f"{start} = {limit} - 1; {name} >= 0; {name}--"] * is_signed
        forms += [f"{start} = 0; {name} < n - 1; {name}++"] * (is_signed or self.outer == "n")
        form = choose(forms)
        if not counters and "< n;" in form:  # within it, an unsigned n - 1 cannot wrap around
            self.outer = "n"
        return f"for ({form})", name

    def loop(self, counters, scalars, depth):
        header, name = self.header(counters)
        counters, lines, after = [*counters, name], [], []
        if depth > 1 and self.random.random() < 0.4:
            self.names += 1
            scalar = f"t{self.names}"
            lines.append(f"{self.random.choice(['word ', ''])}{scalar} = {self.element(counters)};")
            after, scalars = [f"{self.element(counters, self.arrays[0])} = {scalar};"], [*scalars, scalar]
        elif self.random.random() < 0.3 or depth == 1:
            lines.append(self.statement(counters, scalars))
        for _ in range(0 if depth == 1 else self.random.choice([1, 1, 1, 2])):
            lines += self.loop(counters, scalars, depth - 1)
        if self.random.random() < 0.2:
            after.append(self.statement(counters, scalars))
        return [header + " {", *(f"    {line}" for line in lines + after), "}"]

    def function(self, name):
        self.outer = None
        lines = self.loop([], [], self.random.choice([2, 2, 3]))
        own = [f"t{number}" for number in range(1, self.names + 1) if f"word t{number} " not in "".join(lines)]
        locals_ = [f"word {', '.join(own)};"] * bool(own) + [f"{self.type} i, j, k;"] * (not self.declares)
        body = "".join(f"    {line}\n" for line in locals_ + lines)
        return f"void {name}({_ARGUMENTS.format(self.type)}) {{\n{body}}}\n"


def random_functions(random, count):
    return [_Writer(random).function(f"nest{number}_") for number in range(count)]


def searched(text, name="nest"):
    """Of every function whose name holds this one."""
    content = text.encode()
    functions = read_functions(AVX2.syntax(content, name), STDIN)
    search = Search(content, lambda callee: read_functions(AVX2.syntax(content, callee), STDIN), Target(), {})
    for function in functions:
        search.add(function, range(len(content)))
    return search


def reshaped_functions(functions):
    """For each function, its text with each of its reshapings."""
    start, found = len(HEAD), searched(HEAD + "".join(functions)).reshapings
    for function in functions:
        edits = [(a - start, b - start, text) for a, b, text in (it.replacement.edit for it in found)]
        yield [edited(function.encode(), [edit]).decode() for edit in edits if 0 <= edit[0] < len(function)]
        start += len(function)


def first_difference(functions, reshaped, folder):
    """The first reshaped function that leaves other contents in memory than its original, or None."""
    texts, tests = [], []
    for number, variants in enumerate(reshaped):
        tests += [f"expected = RUN(nest{number}_);"] * bool(variants)
        for variant in variants:
            tests.append(f"if (RUN(new{len(texts)}) != expected) return {len(texts)};")
            texts.append(variant.replace(f"nest{number}_", f"new{len(texts)}"))
    driver = _DRIVER.format("\n".join(tests))
    source = HEAD + APART_DEFINITION.decode() + "".join([*functions, *texts, driver])
    objects, library = [Path(folder, "nests.o")], Path(folder, "nests.so")
    type(AVX2)(("-O0", "-fsanitize=signed-integer-overflow", "-fsanitize-trap=all")).build_object(
        source.encode(), *objects
    )
    AVX2.link_library(objects, library)
    script = f"import ctypes; print(ctypes.CDLL({str(library)!r}).first_difference())"
    found = int(subprocess.check_output([sys.executable, "-S", "-c", script], timeout=300))
    return texts[found] if found >= 0 else None
