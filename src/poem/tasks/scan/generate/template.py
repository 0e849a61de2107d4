"""The notation of families. A template is a diff between two twins, with random choices in it.

    = name(parameters) -> Result   starts a family; the result's type is that of `give`
    + line                         only in the safe twin
    - line                         only in the vulnerable twin
    ! line                         only in the vulnerable twin, and holds the flaw
    * line                         in both, and holds the flaw in the vulnerable twin
    <<a ~ b>>                      one of them, the same for both twins; may nest, span lines or be empty
    @name                          a fragment that several families share
    $exit                          the statement that gives up
    $word                          a name or a constant from the vocabulary
    give value                     hands the result over; a twin's last statement

A template frees only what it allocates, so it stays right inside a loop.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from types import ModuleType
from typing import NamedTuple

_HEADER = re.compile(r"^= ([\w-]+)\((.*)\)(?: -> (.+))?\n", re.MULTILINE)
_INNERMOST_CHOICE = re.compile(r"<<(?!<)((?:(?!<<).)*?)>>", re.DOTALL)
_MARKS = ("+ ", "- ", "! ", "* ")


class Family(NamedTuple):
    name: str
    cwe: str
    parameters: tuple[str, ...]
    result: str | None
    template: str


class Line(NamedTuple):
    text: str
    mark: str = ""

    def is_in(self, vulnerable: bool) -> bool:
        return self.mark not in (("+",) if vulnerable else ("-", "!"))

    @property
    def holds_flaw(self) -> bool:
        return self.mark in ("!", "*")

    @property
    def depth_change(self) -> int:
        return self.text.count("{") - self.text.count("}")


def read_families(themes: Iterable[ModuleType], fragments: Mapping[str, str]) -> tuple[Family, ...]:
    """A theme has `TEMPLATES`, the text of each CWE's families."""
    return tuple(
        family for theme in themes for cwe, text in theme.TEMPLATES.items() for family in _parse(cwe, text, fragments)
    )


def _parse(cwe: int, text: str, fragments: Mapping[str, str]) -> Iterator[Family]:
    text = re.sub(r"^@([\w-]+)$", lambda found: fragments[found[1]], text, flags=re.MULTILINE)
    fields = _HEADER.split(text)[1:]
    for start in range(0, len(fields), 4):
        name, parameters, result, template = fields[start : start + 4]
        yield Family(name, f"CWE-{cwe}", tuple(filter(None, parameters.split(", "))), result, template)


def draw_families(families: Sequence[Family], count: int, random: Random) -> Iterator[Family]:
    """Every family comes once before any comes again."""
    waiting: list[Family] = []
    for _ in range(count):
        waiting = waiting or random.sample(families, len(families))
        yield waiting.pop()


def choose(text: str, random: Random) -> str:
    while "<<" in text:
        text, chosen = _INNERMOST_CHOICE.subn(lambda found: random.choice(found[1].split("~")).strip(), text)
        if not chosen:
            raise ValueError(f"a choice is not closed in {text!r}")
    return text


def marked_lines(text: str) -> list[Line]:
    stripped = (line.strip() + " " for line in text.splitlines())
    lines = (Line(line[2:].strip(), line[0]) if line.startswith(_MARKS) else Line(line.strip()) for line in stripped)
    return [line for line in lines if line.text not in ("", "require")]
