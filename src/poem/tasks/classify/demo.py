"""A small labelled set of C functions. Each handles one heap buffer, rightly or with one flaw.

Labels are true by construction. The same tokens occur in every class, so order and control flow decide.
"""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from random import Random

from poem.catalogue import DataSet
from poem.support.errors import PoemError
from poem.support.files import write_atomically

CLASSES = ("safe", "double-free", "use-after-free")
_TRAINING_ROWS = 600
_NAMES = ("buffer", "items", "data", "block", "cells", "values", "scratch", "table")
_VERBS = ("fill", "load", "scan", "merge", "pack", "count", "build", "check")


def demo_function(random: Random, label: str) -> str:
    buffer, kind = random.choice(_NAMES), random.choice(("int", "long", "short", "char"))
    free = f"free({buffer});"

    def use() -> str:
        at = random.choice(("0", "n - 1", "n / 2"))
        loop = f"for (int i = 0; i < n; i++) {buffer}[i] = i * {random.randint(2, 9)};"
        return random.choice((f"total += {buffer}[{at}];", f"{buffer}[{at}] = total;", loop))

    def filler() -> list[str]:
        number = random.randint(1, 9)
        choices = (f"total += {number};", f"total *= n - {number};", f"if (total > {number}) total--;")
        return random.choices(choices, k=random.randint(0, 2))

    def branch(*statements: str, otherwise: str | None = None) -> list[str]:
        test = f"{random.choice(('n', 'total', 'mode'))} {random.choice(('<', '>', '=='))} {random.randint(2, 99)}"
        lines = [f"if ({test}) {{", *(f"    {line}" for line in statements)]
        return [*lines, "} else {", f"    {otherwise}", "}"] if otherwise else [*lines, "}"]

    leave = "return -1;"
    endings = {
        "safe": (
            [*branch(free, *filler(), leave), *filler(), use(), free],
            [*branch(free, *filler(), leave), *filler(), free],
            [*branch(free, *filler(), otherwise=free), *filler()],
            [*branch(use(), *filler()), *filler(), free],
        ),
        "double-free": (
            [*branch(free, *filler()), *filler(), free],
            [*branch(use(), free), *filler(), free],
            [*branch(free, *filler(), leave), free, *filler(), free],
        ),
        "use-after-free": (
            [*branch(free, *filler()), *filler(), use()],
            [*branch(free, *filler(), leave), free, *filler(), use()],
            [*branch(free, *filler(), use(), leave), *filler(), free],
        ),
    }
    body = [
        f"{kind} *{buffer} = calloc(n, sizeof({kind}));",
        "int total = mode;",
        f"if (!{buffer}) return -1;",
        *filler(),
        use(),
        *random.choice(endings[label]),
        "return total;",
    ]
    head = f"#include <stdlib.h>\n\nint {random.choice(_VERBS)}_{buffer}(int n, int mode) {{\n"
    return head + "".join(f"    {line}\n" for line in body) + "}\n"


def demo_rows(count: int, seed: int = 0) -> list[dict[str, str]]:
    random, labels = Random(seed), (CLASSES[index % len(CLASSES)] for index in range(count))
    return [{"id": f"f{n}", "label": label, "code": demo_function(random, label)} for n, label in enumerate(labels)]


def write_demo(folder: Path) -> Iterator[Path]:
    """`train.csv`, and in `new/` two further functions of each class, named for it."""
    rows = demo_rows(_TRAINING_ROWS + 2 * len(CLASSES))
    table = io.StringIO()
    writer = csv.DictWriter(table, rows[0])
    writer.writeheader()
    writer.writerows(rows[:_TRAINING_ROWS])
    files = {folder / "train.csv": table.getvalue().encode()}
    for index, row in enumerate(rows[_TRAINING_ROWS:]):
        files[folder / "new" / f"{row['label']}-{index // len(CLASSES) + 1}.c"] = row["code"].encode()
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise PoemError(f"{path} holds something else; choose another folder")
    for path, content in files.items():
        write_atomically(path, content)
        yield path


DEMO = DataSet(
    "Small C functions that poem generates, labelled by construction. Free to use.",
    lambda folder, _: write_demo(folder),
)
