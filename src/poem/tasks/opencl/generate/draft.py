"""A kernel while it is written: its parameters, its launch, and the arithmetic that sets its cost."""

from random import Random

from poem.tasks.opencl.generate.program import Argument, Formula, KernelProgram

# Each step takes x and y within -1..1 to a value within -1..1, so nothing overflows or becomes NaN.
_CHEAP = (
    "0.5f * ({x} + {y})",
    "{x} * {c} + {y} * 0.25f",
    "mad({x}, {y}, {c}) * 0.5f",
    "fmax({x}, {y}) * {c} - 0.25f",
    "{c} - fabs({x})",
    "{x} > {y} ? {x} * {c} : {y} * 0.5f + 0.25f",
    "clamp({x} - {y} * {c}, -1.0f, 1.0f)",
    "({x} * {x} - {y} * {c}) * 0.5f",
)
_DEAR = (
    "{x} / (1.5f + {y} * {y}) + 0.25f",
    "sqrt(fabs({x} * {y}) * 0.5f + 0.25f)",
    "rsqrt({x} * {x} + 1.0f + {c})",
    "sin({x} + {y} + {c})",
    "cos({x} * {y} + {c})",
    "exp(-{x} * {x} - {c})",
    "log(1.5f + {x} * {c})",
    "pow(fabs({x}) * 0.5f + 0.25f, {c})",
)
_CHEAP_BITS = (
    "{x} + {y} * {k}u",
    "{x} ^ ({y} >> {s})",
    "({x} << {s}) + ({y} & {k}u)",
    "{x} > {y} ? {x} - {y} : {y} + {k}u",
    "min({x}, {y}) * {k}u",
    "rotate({x}, {s}u) ^ {k}u",
)
_DEAR_BITS = ("{x} / ({y} | 1u) + {k}u", "{x} % ({y} | 3u) + {y}", "mul_hi({x}, {y}) + popcount({y})")
_SIZES_A_KERNEL = 4


class KernelDraft:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.type = "float" if random.random() < 0.75 else "uint"
        self.helpers = ""
        self._parameters: list[str] = []
        self._arguments: list[Argument] = []
        self._steps = 0
        self._repeats = 1
        self.over_items()

    def over_items(self, largest: int = 20) -> None:
        """One work-item for each of `n`."""
        self._launch(("n",), range(10, largest + 1), [(16,), (32,), (64,), (128,), (256,)], 1)

    def over_rows(self) -> None:
        """The same, where each does `n` steps or reads a row of `n`."""
        self._launch(("n",), range(5, 12), [(8,), (16,), (32,)], 2)

    def over_square(self, largest: int = 10) -> None:
        self._launch(("n", "n"), range(4, largest + 1), [(4, 4), (8, 2), (8, 8), (16, 4), (16, 16), (32, 8)], 2)

    def _launch(self, size: tuple[Formula, ...], powers: range, shapes: list[tuple[int, ...]], degree: int) -> None:
        """The work grows as `n` to the power of `degree`."""
        self._largest, self._degree = 2 ** powers[-1], degree
        self._sizes = tuple(2**power for power in sorted(self.random.sample(powers, _SIZES_A_KERNEL)))
        self._global_size = size
        self._local_sizes = (self.random.choice([one for one in shapes if one[0] <= self._sizes[0]]),)

    def buffer(self, name: str, use: str, count: Formula = "n", type_: str | None = None) -> None:
        type_ = type_ or self.type
        low, high = (-1, 1) if type_.startswith("float") else (0, 2**32 - 1)
        space = {"in": "__global const", "local": "__local"}.get(use, "__global")
        self._add(f"{space} {type_} *{name}", Argument(type_, count=count, use=use, low=low, high=high))

    def buffers(self, *names: str, count: Formula = "n", type_: str | None = None) -> None:
        """The one named `out` is written, and the others are read."""
        for name in names:
            self.buffer(name, "out" if name == "out" else "in", count, type_)

    def indexes(self, name: str, count: Formula, high: Formula, *, ascending: bool = False) -> None:
        self._add(f"__global const int *{name}", Argument("int", None, count, "in", 0, high, ascending))

    def scalar(self, name: str, value: Formula) -> None:
        self._add(f"const int {name}", Argument("int", value))

    def _add(self, parameter: str, argument: Argument) -> None:
        self._parameters.append(parameter)
        self._arguments.append(argument)

    def work(self, *inputs: str, type_: str | None = None, light: bool = False) -> str:
        """Statements that compute `v` from the inputs. Their cost ranges from nothing to hundreds of operations."""
        type_, random = type_ or self.type, self.random
        names = [f"v{self._steps + index}" for index in range(len(inputs))]
        self._steps += len(inputs)
        is_float = type_.startswith("float")
        cheap, dear = (_CHEAP, _DEAR) if is_float else (_CHEAP_BITS, _DEAR_BITS)
        dear_share = random.choice((0, 0, 0.2, 0.5))
        steps = [
            "v = {};".format(
                random.choice(dear if random.random() < dear_share else cheap).format(
                    x="v",
                    y=names[(index + 1) % len(names)],
                    c=f"{random.randint(5, 75) / 100}f",
                    k=random.randrange(3, 1 << 16, 2),
                    s=random.randint(1, 15),
                )
            )
            for index in range(len(names) - 1 + random.choice((0, 1, 2) if light else (0, 1, 2, 4, 8, 12)))
        ]
        if steps and not light and random.random() < 0.25:
            bound = random.choice((4, 16, 64))
            self._repeats = max(self._repeats, bound // 4)
            steps = [f"for (int round = 0; round < {bound}; round++) {{", *steps[: len(names) + 2], "}"]
        loads = [f"{type_} {name} = {value};" for name, value in zip(names, inputs, strict=True)]
        return "\n".join([*loads, f"{type_} v = {names[0]};", *steps])

    def finish(self, body: str, name: str, family: str) -> KernelProgram:
        kernel = "run_" + family.replace("-", "_")  # some families are named like built-in functions
        code = _indented(f"{self.helpers}__kernel void {kernel}({', '.join(self._parameters)}) {{\n{body.strip()}\n}}")
        # Work that repeats gets smaller launches, so that none takes seconds.
        most = round(self._largest / self._repeats ** (1 / self._degree))
        launch = (tuple(dict.fromkeys(min(size, most) for size in self._sizes)), self._global_size, self._local_sizes)
        return KernelProgram(name, family, code, kernel, *launch, tuple(self._arguments))


def _indented(code: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, code.splitlines())):
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
