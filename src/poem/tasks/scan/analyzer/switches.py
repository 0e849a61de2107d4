"""Globals that nothing changes. The analyzer would take both sides of a branch that one of them decides."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.tasks.scan.analyzer.outline import WORD, Outline

_DEFINITION = re.compile(
    rb"(?:(?:static|const|unsigned)\s+)*(?:int|long|short|char|bool|_Bool)\s+(\w+)\s*=\s*(\d{1,2}|true|false)\s*;"
)
_TEST = re.compile(rb"\b(?:if|while|switch)\s*\(\s*!?\s*([A-Za-z_]\w*)\s*(?:[<>=!]=\s*\d+\s*|[<>]\s*\d+\s*)?\)")
_EXTERN = re.compile(rb"\bextern\s+(?:(?:const|unsigned)\s+)*\w+\s+\w+\s*;")


class Switches(NamedTuple):
    """Of one file."""

    values: Mapping[bytes, bytes]
    statics: frozenset[bytes]
    tests: Sequence[tuple[int, bytes]]  # where a name alone decides a branch
    used: frozenset[bytes]  # the names that stand anywhere else, and so may be changed


def switches_in(code: bytes, outline: Outline) -> Switches:
    declared = [(item, _DEFINITION.fullmatch(code, item.start, item.end)) for item in outline.items if item.size < 200]
    values = {found[1]: found[2] for _, found in declared if found}
    statics = frozenset(found[1] for item, found in declared if found and item.is_static)
    tests = [(found.start(1), found[1]) for found in _TEST.finditer(code)]
    counts = Counter(WORD.findall(_EXTERN.sub(b"", code)))
    counts.subtract([*values, *(name for _, name in tests)])
    in_macros = (word for item in outline.items if item.kind == "directive" for word in (*item.names, *item.words))
    used = frozenset((*+counts, *in_macros))
    return Switches(values, statics, [test for test in tests if test[1] not in used], used)


def constant_globals(files: Sequence[Switches]) -> dict[bytes, bytes]:
    defined = [pair for file in files for pair in file.values.items() if pair[0] not in file.statics]
    counts = Counter(name for name, _ in defined)
    values = {name: value for name, value in defined if counts[name] == 1}
    changed = {name for file in files for name in file.used.intersection(values)}
    return {name: value for name, value in values.items() if name not in changed}


def decided_tests(file: Switches, constants: Mapping[bytes, bytes]) -> Iterator[tuple[int, bytes, bytes]]:
    """Where each stands, with the name and its value."""
    for start, name in file.tests:
        if value := (file.values if name in file.statics else constants).get(name):
            yield start, name, {b"true": b"1", b"false": b"0"}.get(value, value)
