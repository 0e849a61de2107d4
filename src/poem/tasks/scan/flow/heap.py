"""The objects of one procedure, and the edges between their states.

A value is the set of nodes that an expression may be. Variables share nodes, so a write to an object, or a check of it,
gives it a new node in every variable that holds it. A pointer is not told apart from what it points to.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

from poem.analysis.engine import OutOfWorkError
from poem.program.statements import Location
from poem.tasks.scan.flow.characters import UNKNOWN
from poem.tasks.scan.flow.graph import COPY, KILL, PUSH, Path, is_any_element
from poem.tasks.scan.flow.labels import MOST_STEPS

Value: TypeAlias = frozenset[int]
State: TypeAlias = dict[Hashable, Value]
NOTHING: Value = frozenset()
_MOST_PARENTS = 6
_MOST_VERSIONS = 4
_MOST_NODES = 60_000
_LONGEST_TEXT = 400


class Heap:
    """An object is named by its first node.

    Attributes:
        state: what the variables hold, and the temporaries that outlive their block.
        temporaries: what the others hold.
        edges: by the statement or side of a branch that made them. Each visit replaces those of the last.
        parents: for each object, those of which it is a part, and where.
        last_write: the statement that last changed each object.
        lengths: how many elements a list has in this state.
    """

    def __init__(self) -> None:
        self.state: State = {}
        self.temporaries: State = {}
        self.edges: dict[Hashable, list[tuple[int, int, int, Any]]] = {}
        self.spots: list[tuple[int, int, int, str]] = []
        self.owners: list[int] = []
        self.parents: dict[int, dict[tuple[int, Path], None]] = defaultdict(dict)
        self.last_write: dict[int, Hashable] = {}
        self.texts: dict[int, str] = {}
        self.lengths: dict[int, int] = {}
        self.marks: dict[int, tuple[int, int]] = {}
        self._nodes: dict[Hashable, int] = {}
        self._versions: dict[int, set[int]] = {}
        self.visit(None, Location(0, 0, 0))

    def visit(self, site: Hashable, location: Location) -> None:
        self.site, self.location = site, location
        self._made: dict[Hashable, int] = {}
        self._edges = self.edges[site] = []

    def node(self, role: Hashable, note: str = "", owner: int | None = None, location: Location | None = None) -> int:
        """The same one on each visit. Without an owner it is a new object."""
        count = self._made[role] = self._made.get(role, 0) + 1
        node = self._nodes.setdefault((self.site, role, count), len(self.spots))
        if node == len(self.spots):
            self._add((*(location or self.location), note), node if owner is None else owner)
        return node

    def _add(self, spot: tuple[int, int, int, str], owner: int) -> None:
        if len(self.spots) == _MOST_NODES:
            raise OutOfWorkError
        self._versions.setdefault(owner, set()).add(len(self.spots))
        self.spots.append(spot)
        self.owners.append(owner)

    def connect(self, value: Iterable[int], node: int, operation: int = COPY, argument: Any = None) -> None:
        for origin in value:
            self._edges.append((origin, node, operation, argument))

    def merged(self, place: Hashable, value: Value) -> Value:
        """Where paths meet, many nodes of one object become one, as in SSA form. So a long loop settles early."""
        kept = set(value)
        for owner, count in Counter(self.owners[node] for node in value).items():
            if count > _MOST_VERSIONS or (place, owner) in self._nodes:
                phi = self._nodes.setdefault((place, owner), len(self.spots))
                if phi == len(self.spots):
                    self._add((*self.location, ""), owner)
                others = (value & self._versions[owner]) - {phi}
                self.edges.setdefault((place, owner), []).extend((node, phi, COPY, None) for node in others)
                kept = kept - others | {phi}
        return frozenset(kept)

    def objects(self, value: Iterable[int]) -> list[int]:
        return sorted({self.owners[node] for node in value})

    def held(self, owner: int) -> Value:
        """Its present nodes."""
        versions = self._versions[owner]
        values = (value for holder in (self.temporaries, self.state) for value in holder.values())
        return next((value & versions for value in values if not versions.isdisjoint(value)), NOTHING)

    def renew(self, owner: int, operation: int | None = COPY, argument: Any = None, note: str = "") -> list[int]:
        """Give the object a new node wherever it is held. Without an operation, nothing of the old one is left."""
        versions = self._versions[owner]
        renewed: dict[Value, int] = {}
        for holder in (self.temporaries, self.state):
            for key in [key for key, value in holder.items() if not versions.isdisjoint(value)]:
                old = holder[key] & versions
                if old not in renewed:
                    renewed[old] = self._successor(old, owner, operation, argument, note)
                holder[key] = holder[key] - old | {renewed[old]}
        return list(renewed.values())

    def _successor(self, old: Value, owner: int, operation: int | None, argument: Any, note: str) -> int:
        node = self.node(owner, note, owner)
        if operation is not None:
            self.connect(old, node, operation, argument)
            self.set_text(node, self.text(old))
            self.set_length(node, self.length(old))
        return node

    def write(self, owner: int, path: Path, value: Value, overwrites: bool, note: str = "") -> list[int]:
        """Store the value in a part of the object, and so in a part of its parents. It gives the object's new nodes."""
        self.write_parents(owner, path, value, overwrites, note)
        return self._write_one(owner, path, value, overwrites, note)

    def write_parents(self, owner: int, path: Path, value: Value, overwrites: bool, note: str = "") -> None:
        for parent, steps in list(self.parents.get(owner, ())):
            if len(steps + path) <= MOST_STEPS:
                self._write_one(parent, steps + path, value, overwrites, note)

    def _write_one(self, owner: int, path: Path, value: Value, overwrites: bool, note: str) -> list[int]:
        operation = COPY if not overwrites or any(map(is_any_element, path)) else KILL if path else None
        nodes = self.renew(owner, operation, path)
        if nodes and value:
            stored = self.node("stored", note)
            self.connect(value, stored, PUSH if path else COPY, path)
            for node in nodes:
                self.connect((stored,), node)
        self.last_write[owner] = self.site
        return nodes

    def replace_in_parents(self, owner: int, value: Iterable[int]) -> None:
        """A check of a field's value holds for later reads of the field too."""
        for parent, steps in list(self.parents.get(owner, ())):
            if "[]" not in steps:
                for node in self.renew(parent, KILL if steps else None, steps):
                    self.connect(value, node, PUSH, steps)

    def link(self, child: int, parent: int, path: Path) -> None:
        links = self.parents[child]
        for above, steps in [(parent, ()), *self.parents.get(parent, ())]:
            if above != child and len(links) < _MOST_PARENTS and len(steps + path) <= MOST_STEPS:
                links[above, steps + path] = None

    def text(self, value: Value) -> str:
        if len(value) == 1:
            return self.texts.get(next(iter(value)), UNKNOWN)
        texts = {self.texts.get(node, UNKNOWN) for node in value}
        if len(texts) > 1:
            texts.discard("null")
        return texts.pop() if len(texts) == 1 else self._shared_start(texts)

    @staticmethod
    def _shared_start(texts: set[str]) -> str:
        """A builder that a loop appends to still starts as it did. One of several constant folders stands for all."""
        shortest = min(sorted(texts), key=len, default="")
        if len(shortest) > 1 and all(UNKNOWN not in text and text.endswith(("/", "\\")) for text in texts):
            return shortest
        is_shared = all(text.startswith(shortest) for text in texts)
        return shortest.removesuffix(UNKNOWN) + UNKNOWN if is_shared else UNKNOWN

    def set_text(self, node: int, text: str) -> None:
        self.texts[node] = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + UNKNOWN

    def length(self, value: Value) -> int | None:
        lengths = {self.lengths.get(node) for node in value}
        return lengths.pop() if len(lengths) == 1 else None

    def set_length(self, node: int, length: int | None) -> None:
        if length is None:
            self.lengths.pop(node, None)
        else:
            self.lengths[node] = length
