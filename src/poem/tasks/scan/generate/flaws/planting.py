"""One real function to a flawed version and its safe twin."""

from collections.abc import Collection, Iterator
from random import Random
from typing import NamedTuple

from poem.tasks.scan.generate.flaws import bounds, checks, injections, lifetimes
from poem.tasks.scan.generate.flaws.code import HERE, Code, Planter
from poem.tasks.scan.generate.flaws.harmless import harmless_edit

_EITHER: dict[str, Planter] = {
    "dropped null check": checks.dropped_null_checks,
    "dropped bounds check": bounds.dropped_bounds_checks,
    "shifted bound": bounds.shifted_bounds,
    "dropped release": lifetimes.dropped_releases,
    "command injection": injections.commands,
    "query injection": injections.queries,
}
_C_ALONE: dict[str, Planter] = {
    "unbounded copy": bounds.unbounded_copies,
    "double free": lifetimes.double_frees,
    "use after free": lifetimes.uses_after_free,
}
KINDS = {"c": _EITHER | _C_ALONE, "java": _EITHER, "swift": {}}
_TRIES = 4


class Planted(NamedTuple):
    kind: str
    cwe: str
    flawed: str
    line: int  # in `flawed`
    safe: str


def plant(function: str, language: str, kinds: Collection[str], random: Random) -> Iterator[Planted]:
    """One flaw of each kind that the function has a place for. Both twins first get the same harmless edit."""
    code = Code(function, language)
    if not code.is_plain:
        return
    if (edited := harmless_edit(code, random)) != function:
        code = Code(edited, language)
    for kind in kinds if code.is_plain else ():
        flaws = list(KINDS[language][kind](code, random))
        for flaw in random.sample(flaws, min(len(flaws), _TRIES)):
            before, _, after = code.changed(flaw.changes).partition(HERE)
            planted = Code(before + after, language)
            if planted.is_plain and flaw.holds(planted):
                yield Planted(kind, flaw.cwe, before + after, before.count("\n") + 1, code.changed(flaw.twin_changes))
                break
