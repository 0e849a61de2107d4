"""Which variable a name means at a point in the code."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self


@dataclass(slots=True)
class Binding:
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
        self.visible[name] = Binding(variable, role, len(self._shadowed))
        self.roles[name] = role

    def nested(self) -> Self:
        """Opens a scope, for a `with` statement to close."""
        self._shadowed.append([])
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._unbind(self._shadowed.pop())

    def mark(self) -> int:
        return len(self._shadowed[-1]) if self._shadowed else 0

    @contextmanager
    def as_before(self, mark: int) -> Iterator[None]:
        """Hide for a while what this scope has bound since `mark`."""
        recent = self._shadowed[-1][mark:] if self._shadowed else []
        hidden = {name: self.visible[name] for name, _ in recent}
        self._unbind(recent)
        yield
        self.visible.update(hidden)

    def _unbind(self, shadowed: list[tuple[str, Binding | None]]) -> None:
        for name, binding in reversed(shadowed):
            if binding is None:
                del self.visible[name]
            else:
                self.visible[name] = binding
