"""Which variable a name means at a point in the code."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Binding(NamedTuple):
    variable: Hashable
    role: str
    depth: int


class Scopes:
    def __init__(self) -> None:
        self.visible: dict[str, Binding] = {}
        self.roles: dict[str, str] = {}  # of every name ever bound
        self._shadowed: list[list[tuple[str, Binding | None]]] = []

    @property
    def depth(self) -> int:
        return len(self._shadowed)

    def bind(self, name: str, variable: Hashable, role: str) -> None:
        self._shadowed[-1].append((name, self.visible.get(name)))
        self.visible[name] = Binding(variable, role, self.depth)
        self.roles[name] = role

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._shadowed.append([])
        yield
        for name, binding in reversed(self._shadowed.pop()):
            if binding is None:
                del self.visible[name]
            else:
                self.visible[name] = binding
