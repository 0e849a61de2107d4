"""A row of a table of flaws, as every source of them writes it. See docs/flaw-data.md."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict


class FlawRow(TypedDict):
    id: str
    language: str
    code: str
    label: int
    cwe: str | None
    group: str
    pair: str | None
    project: str | None
    source: str
    commit: NotRequired[str]
    path: NotRequired[str]
    function: NotRequired[str | None]
    kind: NotRequired[str | None]
    lines: NotRequired[list[int]]


@dataclass(frozen=True)
class FlawCase:
    """What the two halves of a pair share."""

    name: str
    language: str
    cwe: str | None
    group: str
    project: str | None
    source: str

    def single(self, code: str, label: int) -> FlawRow:
        return {
            "id": self.name,
            "language": self.language,
            "code": code,
            "label": label,
            "cwe": self.cwe,
            "group": self.group,
            "pair": None,
            "project": self.project,
            "source": self.source,
        }

    def half(self, code: str, label: int) -> FlawRow:
        return self.single(code, label) | {"id": f"{self.name}/{label}", "pair": self.name}

    def pair(self, before: str, after: str) -> list[FlawRow]:
        return [self.half(before, 1), self.half(after, 0)]
