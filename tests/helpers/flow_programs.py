"""Seeded C programs whose every load and store is marked, so that a twin can record them.

A mark is `@`, a letter, and the marked text in backquote and quote: L for a load, S for a store, P for a parameter
and M for a call of `memmove`. Every variable's name starts with `v_` or `g_`, and every pointer is valid.
"""

import random

RECORDS = """\
struct pair { int low, high; };
struct node { int x, y; int row[4]; int *p; struct node *next; struct pair in; };
int input(void);
void *malloc(unsigned long);
void *memmove(void *, const void *, unsigned long);
"""
# A `row` points to the first of four ints.
DECLARATIONS = {
    "int": "int {}",
    "array": "int {}[4]",
    "pair": "struct pair {}",
    "node": "struct node {}",
    "int*": "int *{}",
    "row": "int *{}",
    "int**": "int **{}",
    "pair*": "struct pair *{}",
    "node*": "struct node *{}",
}
VALUES = ("int", "int*", "row", "int**", "pair", "pair*", "node*")
POINTERS = ("int*", "row", "int**", "pair*", "node*")


def load(place):
    return f"@L`{place}'"


def store(place, value):
    return f"@S`{place}' = {value};"


def marked_program(seed):
    return _Generator(random.Random(seed)).program()


class _Generator:
    def __init__(self, rng):
        self.rng = rng
        kinds = ["int", "int", "array", "pair", "node", "int*", "node*"]
        self.globals = {f"g_{number}": kind for number, kind in enumerate(kinds)}
        self.variables = {}
        self.signatures = [
            (rng.choice(("int", "int", "int*", "node*")), rng.choices(VALUES, k=rng.randint(1, 3)))
            for _ in range(rng.randint(2, 4))
        ]
        self.number = -1  # of the function being written, or -1 in main

    def program(self):
        lines = [DECLARATIONS[kind].format(name) + ";" for name, kind in self.globals.items()]
        lines += [self.head(number) + ";" for number in range(len(self.signatures))]
        lines += [line for number in (*range(len(self.signatures)), -1) for line in self.function(number)]
        return "\n".join(lines) + "\n"

    def head(self, number, mark="{}"):
        result, kinds = self.signatures[number]
        names = [mark.format(f"v_p{position}") for position in range(len(kinds))]
        parameters = [DECLARATIONS[kind].format(name) for kind, name in zip(kinds, names, strict=True)]
        return DECLARATIONS[result].format(f"f{number}({', '.join(parameters)}, int {mark.format('v_depth')})")

    def function(self, own_number):
        rng, self.number, self.variables = self.rng, own_number, dict(self.globals)
        if self.number < 0:
            lines = [
                "int main(void) {",
                *self.linked("g_4.", "&g_0", "&g_4"),
                store("g_5", "&g_1"),
                store("g_6", "&g_4"),
            ]
        else:
            lines = [self.head(self.number, "@P`{}'") + " {"]
            self.variables.update({f"v_p{n}": kind for n, kind in enumerate(self.signatures[self.number][1])})
        lines += ["int v_i1;", "int v_i2;", "struct node *v_new;"]
        for number, kind in enumerate(["int", *rng.choices(list(DECLARATIONS), k=rng.randint(2, 4))]):
            name = f"v_{number}"
            lines.append(DECLARATIONS[kind].format(name) + ";")
            if kind == "node":
                lines += self.linked(f"{name}.", self.value("int*"), self.value("node*"))
            elif kind != "array":
                lines.append(store(name, self.value(kind)))
            self.variables[name] = kind
        if self.number < 0:
            lines += [line for number in range(len(self.signatures)) for line in self.call(number)]
        return [*lines, *self.block(0, rng.randint(3, 7)), self.leave(), "}"]

    def linked(self, node, pointer, following):
        return [store(f"{node}p", pointer), store(f"{node}next", following)]

    def leave(self):
        return f"return {self.value('int' if self.number < 0 else self.signatures[self.number][0])};"

    def block(self, nesting, length, in_loop=False):
        return [line for _ in range(length) for line in self.statement(nesting, in_loop)]

    def statement(self, nesting, in_loop):
        rng = self.rng
        weights = {"number": 8, "store": 6, "call": 3, "new": 1, "move": 0.5, "jump": 0.7}
        weights |= {"if": 2, "loop": 1.5, "switch": 0.4} if nesting < 2 else {}
        (choice,) = rng.choices(list(weights), list(weights.values()))

        def inner(is_loop=in_loop):
            return self.block(nesting + 1, rng.randint(1, 3), is_loop)

        match choice:
            case "call":
                return self.call(rng.randrange(len(self.signatures)))
            case "new":
                fields = self.linked(load("v_new") + "->", self.value("int*"), self.value("node*"))
                return [
                    store("v_new", "malloc(sizeof(struct node))"),
                    *fields,
                    store(self.place("node*"), load("v_new")),
                ]
            case "move":
                return [f"@M`memmove({self.value('pair*')}, {self.value('pair*')}, sizeof(struct pair))';"]
            case "jump":
                jumps = ["break;", "continue;"] if in_loop else []
                return [f"if ({self.condition()}) {rng.choice([self.leave(), *jumps])}"]
            case "if":
                return [f"if ({self.condition()}) {{", *inner(), *(["} else {", *inner()] * rng.randint(0, 1)), "}"]
            case "switch":
                return [
                    "switch (input() & 3) {",
                    "case 0:",
                    *inner(),
                    "case 1:",
                    *inner(),
                    "break;",
                    "default:",
                    *inner(),
                    "}",
                ]
            case "loop":
                i = f"v_i{nesting + 1}"
                step = store(i, f"{load(i)} + 1").removesuffix(";")
                return [f"for ({store(i, 0)} {load(i)} < (input() & 3); {step}) {{", *inner(True), "}"]
        kind = "int" if choice == "number" else rng.choice([*VALUES, "node", "node*", "int*"])
        return [store(place, self.value(kind))] if (place := self.place(kind)) else []

    def call(self, number):
        """Two arguments of one type are often the same."""
        result, kinds = self.signatures[number]
        shared = {kind: self.value(kind) for kind in kinds}
        arguments = [shared[kind] if self.rng.random() < 0.5 else self.value(kind) for kind in kinds]
        is_recursive = number <= self.number
        depth = "2" if self.number < 0 else load("v_depth") + " - 1" * is_recursive
        call = f"f{number}({', '.join(arguments)}, {depth})"
        line = store(self.rng.choice(self.named(result)), call) if self.rng.random() < 0.7 else call + ";"
        return [f"if ({load('v_depth')} > 0) {{", line, "}"] if is_recursive else [line]

    def condition(self):
        test = f"(({self.value('int')}) + input()) & 1"
        return self.rng.choice([test, test, f"input() & 1 {self.rng.choice(['&&', '||'])} {test}", self.value("int")])

    def named(self, kind):
        return [name for name, other in self.variables.items() if other == kind]

    def place(self, kind, depth=2):
        """None only for a kind that no global has."""
        rng, names = self.rng, self.named(kind)
        if names and (depth <= 0 or rng.random() < 0.45):
            return rng.choice(names)

        def through(pointer):
            return f"({self.value(pointer, depth - 1)})"

        def member(owner, *fields):
            start = self.place(owner, depth - 1) + "." if rng.random() < 0.3 else through(owner + "*") + "->"
            return (f"({start[:-1]})." if start.startswith("*") else start) + rng.choice(fields)

        def index():
            return rng.randrange(4) if rng.random() < 0.75 else f"({self.value('int', depth - 1)}) & 3"

        ways = {
            "int": [
                lambda: member("node", "x", "y"),
                lambda: member("node", "x", "y"),
                lambda: member("pair", "low", "high"),
                lambda: "*" + through("int*"),
                lambda: f"{self.place('array', depth - 1)}[{index()}]",
                lambda: f"{through('row')}[{index()}]",
            ],
            "array": [lambda: member("node", "row")],
            "pair": [lambda: member("node", "in"), lambda: "*" + through("pair*")],
            "node": [lambda: "*" + through("node*")],
            "int*": [lambda: member("node", "p"), lambda: "*" + through("int**")],
            "node*": [lambda: member("node", "next")],
        }
        return rng.choice(ways[kind])() if kind in ways else rng.choice(names) if names else None

    def value(self, kind, depth=2):
        rng = self.rng
        if kind == "int" and rng.random() < 0.2:
            return str(rng.randrange(4))
        if kind == "int" and depth > 0 and rng.random() < 0.3:
            return f"{self.value(kind, depth - 1)} {rng.choice('+-^')} {self.value(kind, depth - 1)}"
        if kind in POINTERS and depth > 1 and rng.random() < 0.1:
            return f"(input() & 1 ? {self.value(kind, depth - 1)} : {self.value(kind, depth - 1)})"
        if kind == "int*" and depth > 0 and rng.random() < 0.1:
            return f"({self.value('row', depth - 1)} + {rng.randrange(4)})"
        if (kind not in POINTERS or rng.random() < 0.7) and (place := self.place(kind, depth)):
            return load(place)
        if kind == "row":
            return self.place("array", depth)
        if kind == "node*" and rng.random() < 0.2:
            return "&" + rng.choice(self.named("node"))
        return "&" + self.place(kind[:-1], depth)
