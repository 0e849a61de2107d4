"""The catalogue of weaknesses: what each is called, how bad it is, and how it is usually fixed."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from poem.support.errors import PoemError

SEVERITIES = ("low", "medium", "high", "critical")
_NUMBER = re.compile(r"(?i)(?:CWE-?)?([0-9]{1,5})")


class Weakness(NamedTuple):
    number: int
    title: str
    severity: str
    why: str
    fix: str
    broader: tuple[int, ...]
    family: int

    @property
    def name(self) -> str:
        return f"CWE-{self.number}"

    @property
    def rank(self) -> int:
        return SEVERITIES.index(self.severity)

    def is_among(self, numbers: Collection[int]) -> bool:
        """Or narrower than one of them."""
        return self.number in numbers or any(weakness(broader).is_among(numbers) for broader in self.broader)


@cache
def catalogue() -> Mapping[int, Mapping[str, Any]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {int(number): table for number, table in tables.items()}


@cache
def weakness(number: int) -> Weakness:
    """A project's own models may name any number."""
    table = dict(catalogue().get(number, {}))
    if like := table.pop("like", None):
        start = weakness(like)._replace(number=number, broader=(like,))
    else:
        why = "A model of this project marks this use of the value as unsafe."
        fix = "Check the value first, or pass it through one of the project's sanitisers."
        start = Weakness(number, f"Weakness {number}", "medium", why, fix, (), number)
    table["broader"] = tuple(table.get("broader", start.broader))
    return start._replace(**table)


def weakness_numbers(written: int | str | Iterable[int | str]) -> frozenset[int]:
    """From such as `78`, `"78,89"` or `["CWE-78", 89]`."""
    items = written if isinstance(written, Iterable) and not isinstance(written, str) else [written]
    numbers = set()
    for word in (word for item in items for word in str(item).replace(",", " ").split() or [""]):
        if not (found := _NUMBER.fullmatch(word)):
            raise PoemError(f"{word!r} is not a weakness, such as 89 or CWE-89")
        numbers.add(int(found[1]))
    return frozenset(numbers)
