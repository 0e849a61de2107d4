"""Random functions, as token lists, so that they can be laid out and renamed in any way."""

from itertools import count

VARIABLES = ("p0", "p1", "v0", "v1")


class CFunction:
    """Each call is of another function, and no compiler can know any condition's value."""

    def __init__(self, random, loop_test_depth=2):
        self.loop_test_depth = loop_test_depth
        self.random = random
        self.numbers = count()
        self.labels = ["out0", "out1"]
        body = self.statements(3, False, False)
        for label in self.labels:
            body += f" {label} : {self.call()} ; {self.statements(1, False, False, jumps=False)} "
        self.text = f"int own ( int p0 , int p1 ) {{ int v0 = p0 , v1 = - 1 ; {self.call()} ; {body} return v0 ; }}"
        self.declarations = "void exit ( int ) ; " + "".join(f"int m{n} ( int ) ; " for n in range(next(self.numbers)))

    def call(self):
        return f"m{next(self.numbers)} ( {self.random.choice(VARIABLES)} )"

    def condition(self, depth=2):
        if depth == 0 or self.random.random() < 0.5:
            return self.call()
        shape = self.random.choice(("( {} && {} )", "( {} || {} )", "! ( {} && {} )", "( ! {} || {} )"))
        return shape.format(self.condition(depth - 1), self.condition(depth - 1))

    def statements(self, depth, in_loop, in_switch, jumps=True):
        return " ".join(self.statement(depth, in_loop, in_switch, jumps) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth, in_loop, in_switch, jumps):
        def block(loop=in_loop, switch=in_switch):
            return f"{{ {self.statements(depth - 1, loop, switch, jumps)} }}"

        exits = ["return v1 ;", "exit ( 1 ) ;", *(f"goto {label} ;" for label in self.labels if jumps)]
        exits += ["continue ;"] * 2 * in_loop + ["break ;"] * 2 * (in_loop or in_switch)
        target, other = self.random.choices(VARIABLES, k=2)
        simple = [
            lambda: f"{target} = {self.call()} - {other} ;",
            lambda: f"{target} += {self.call()} ? {self.call()} : {other} * 2 ;",
            lambda: f"if ( {self.condition()} ) {self.random.choice(exits)}",
        ]
        nested = [
            lambda: f"if ( {self.condition()} ) {block()} else if ( {self.condition()} ) {block()} else {block()}",
            lambda: f"if ( {self.condition()} ) {block()}",
            lambda: f"while ( {self.condition(self.loop_test_depth)} ) {block(True)}",
            lambda: f"do {block(True)} while ( {self.condition(self.loop_test_depth)} ) ;",
            lambda: f"for ( {self.call()} ; {self.condition(self.loop_test_depth)} ; {self.call()} ) {block(True)}",
            lambda: (
                f"switch ( {self.call()} ) {{ case 1 : {block(switch=True)} case 2 : {block(switch=True)} break ; "
                f"{self.random.choice(('default', 'case 3'))} : {block(switch=True)} }}"
            ),
        ]
        return self.random.choice(simple + nested if depth else simple)()


def restyled(text, random, names, *, lines=True):
    """The same tokens, with other names, spacing and comments."""
    new_names = {name: f"{random.choice('xyzQ')}{'_' * random.randint(0, 9)}{n}" for n, name in enumerate(names)}
    gaps = [" ", "\t ", " /* if (x) { free(p); */ "] + ["\n", "\r\n", " // }\n"] * lines
    return "".join(new_names.get(token, token) + random.choice(gaps) for token in text.split(" ") if token)
