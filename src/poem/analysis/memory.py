"""The abstract memory of one procedure: cells, the values in them, and which stores put them there.

Sets are integers, with a bit for each member. A value is the set of places that it may point to, and of the cells from
whose contents on entry it is computed.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from typing import TypeAlias

from poem.analysis.aliases import AliasClass, AliasIndex
from poem.analysis.engine import OutOfWorkError
from poem.analysis.paths import ANYWHERE, AccessPath, Root, Steps, covers, extended, older, pointee
from poem.analysis.shapes import Shape
from poem.analysis.summaries import CLOBBERED, INEXACT

MOST_TARGETS = 8  # a pointer with more may point anywhere
MOST_COMPARISONS = 4_000_000  # of one cell with another, in a procedure
EVERY_STORE = -1


class Cell:
    """The memory at one access path. The cells that it covers and is covered by are in the same object.

    `sharing` has the cells whose stores may change it: those that it overlaps, and those in other objects among the
    first `met` of its class's aliases.
    """

    __slots__ = "alias_class covered covering initial is_external is_single is_written met owner path sharing".split()

    def __init__(self, path: AccessPath) -> None:
        self.path = path
        self.is_single, self.is_external = path.is_single, path.root.is_external
        self.sharing: list[Cell] = []
        self.met = 0
        self.covering: list[Cell] = []
        self.covered: list[Cell] = []
        self.alias_class: AliasClass[Cell] | None = None  # its members are the cells that were written
        self.owner = None if path.root is ANYWHERE else path.root  # None is no one object
        self.is_written = False
        self.initial: int | None = None


# The stores that may have written a cell, its value, and the stores since it was last surely overwritten. Only those
# can show through it from the cells that it overlaps. A temporary's number is a key too, with a value alone.
Contents: TypeAlias = tuple[int, int, int]
State: TypeAlias = dict[Cell | int, Contents]
UNWRITTEN: Contents = (0, 0, EVERY_STORE)


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def join(state: State, other: State) -> bool:
    has_changed = False
    for key, theirs in other.items():
        if (ours := state.get(key, UNWRITTEN)) is not theirs:
            both = ours[0] | theirs[0], ours[1] | theirs[1], ours[2] | theirs[2]
            if both == theirs:  # the same object, so that the next join passes over it
                state[key], has_changed = theirs, has_changed or both != ours
            elif both != ours:
                state[key], has_changed = both, True
            elif ours is UNWRITTEN:
                state[key] = ours
    if len(state) > len(other):
        for key in filterfalse(other.__contains__, state):
            if (ours := state[key])[2] != EVERY_STORE:
                state[key], has_changed = (ours[0], ours[1], EVERY_STORE), True
    return has_changed


class Memory:
    """Cells and the members of values are made as they are first needed.

    Attributes:
        pointer_bits: the part of a value that says where it points, with the marks.
        sources: the pointer, or the path of the cell, that each bit of a value stands for.
        releases: a cell for each object that may be freed. Its stores are the calls that free it.
    """

    def __init__(self, aliases: AliasIndex[Cell]) -> None:
        self._aliases = aliases
        self._cells: dict[AccessPath, Cell] = {}
        self._cell_counts: dict[Root | Cell, int] = {}  # by owner
        self._comparisons = 0
        self._pointers: dict[AccessPath, int] = {}
        self._paths: dict[int, list[AccessPath]] = {}
        self._targets: dict[tuple[int, Steps, Shape], list[Cell]] = {}
        self._newest: dict[int, int] = defaultdict(int)  # pointers to the objects that each site made last
        self._newest_cells: dict[int, set[Cell]] = defaultdict(set)  # in those objects, and reached from them
        self.sources = [AccessPath(ANYWHERE)] * (INEXACT | CLOBBERED).bit_length()
        self.pointer_bits = INEXACT | CLOBBERED
        self.releases: dict[Root, Cell] = {}

    def cell(self, path: AccessPath) -> Cell:
        if (cell := self._cells.get(path)) is None:
            cell = self._cells[path] = Cell(path)
            cell.sharing = self._aliases.add_part(path, cell)
            cell.alias_class = self._aliases.alias_class(path)
            count = self._cell_counts[cell.owner or cell] = self._cell_counts.get(cell.owner or cell, 0) + 1
            self._spend(count)
            if path.root.newest_of:
                self._newest_cells[path.root.newest_of].add(cell)
            for other in cell.sharing:
                other.sharing.append(cell)
                for whole, part in (cell, other), (other, cell):
                    if whole.is_single and covers(whole.path, part.path):
                        whole.covered.append(part)
                        part.covering.append(whole)
        return cell

    def release(self, root: Root) -> Cell:
        if root not in self.releases:
            self.releases[root] = Cell(AccessPath(root))
            if root.newest_of:
                self._newest_cells[root.newest_of].add(self.releases[root])
        return self.releases[root]

    def pointer(self, path: AccessPath) -> int:
        if (bit := self._pointers.get(path)) is None:
            bit = self._pointers[path] = self._new_bit(path)
            self.pointer_bits |= bit
            if path.root.newest_of:
                self._newest[path.root.newest_of] |= bit
        return bit

    def pointers(self, value: int) -> list[AccessPath]:
        bits = value & self.pointer_bits & ~(INEXACT | CLOBBERED)
        if (paths := self._paths.get(bits)) is None:
            paths = self._paths[bits] = [self.sources[bit] for bit in members(bits)]
        return paths

    def targets(self, value: int, steps: Steps, shape: Shape) -> list[Cell]:
        """The cells that an access through the value may touch."""
        key = value & self.pointer_bits, steps, shape
        if (cells := self._targets.get(key)) is None:
            cells = []
            for pointer in self._widened(value):
                path = extended(pointer, steps, shape)
                cells.append(self._cells.get(path) or self.cell(path))
            self._targets[key] = cells
        return cells

    def moved(self, value: int, steps: Steps, is_repeated: bool) -> int:
        """Pointers to a part of what the value points to. An offset that is added again and again becomes any."""
        if not steps or steps == (0,):
            return value
        if is_repeated and steps[0] and isinstance(steps[0], int):
            steps = (None, *steps[1:])
        moved = value & (INEXACT | ~self.pointer_bits)
        for pointer in self._widened(value):
            moved |= self.pointer(extended(pointer, steps))
        return moved

    def read(self, state: State, cell: Cell) -> tuple[int, int, bool]:
        """The stores that a load can see, its value, and whether it can see what was there on entry."""
        stores, value, later = state.get(cell, UNWRITTEN)
        for other in cell.covering:
            later &= state.get(other, UNWRITTEN)[2]
        if sharing := self._sharing(cell):
            for contents in filter(None, map(state.get, sharing)):
                if visible := contents[0] & later:
                    stores |= visible
                    value |= contents[1]
        if later == EVERY_STORE:
            value |= self._initial(cell) if cell.initial is None else cell.initial
        kind = cell.path.shape.kind
        if kind == "number":
            value &= ~self.pointer_bits
        elif kind != "bytes":
            if value & CLOBBERED:
                value = value & ~CLOBBERED | INEXACT | self.pointer(AccessPath(pointee(cell.path), (0,)))
            if kind == "aggregate":
                value |= INEXACT
        return stores, value, later == EVERY_STORE

    def write(self, state: State, cell: Cell, store: int, value: int, is_sure: bool) -> None:
        """A strong update if it is sure, and else a weak one."""
        if cell.path.shape.kind == "aggregate":
            value |= INEXACT
        if not cell.is_written:
            _note_written(cell)
        if is_sure:
            for other in cell.covered:
                state.pop(other, None)
            state[cell] = store, value, store
        else:
            stores, old, later = state.get(cell, UNWRITTEN)
            state[cell] = stores | store, old | value, later | store
        for other in self._sharing(cell):
            if (contents := state.get(other)) and contents[2] != EVERY_STORE:
                state[other] = contents[0], contents[1], contents[2] | store

    def age(self, state: State, site: int, temporaries: dict[int, int]) -> None:
        """Before a site makes new objects, its last ones join the older ones: Balakrishnan and Reps's recency."""
        if not (newest := self._newest.get(site)):
            return
        self._spend(len(state) + len(temporaries))

        def aged(value: int) -> int:
            for bit in members(value & newest):
                value |= self.pointer(older(self.sources[bit]))
            return value & ~newest

        temporaries.update({number: aged(value) for number, value in temporaries.items() if value & newest})
        state.update({key: (old[0], aged(old[1]), old[2]) for key, old in state.items() if old[1] & newest})
        newest_cells = self._newest_cells[site]
        if state.keys().isdisjoint(newest_cells):
            return
        for cell in [key for key in state if key in newest_cells and isinstance(key, Cell)]:
            path = older(cell.path)
            merged = self.release(path.root) if self.releases.get(cell.path.root) is cell else self.cell(path)
            if not merged.is_written:
                _note_written(merged)
            new, old = state.pop(cell), state.get(merged, UNWRITTEN)
            state[merged] = new[0] | old[0], new[1] | old[1], EVERY_STORE

    def _sharing(self, cell: Cell) -> list[Cell]:
        cells, alias_class = cell.sharing, cell.alias_class
        if alias_class and cell.met < len(alias_class.aliases):
            for other in alias_class.aliases[cell.met :]:
                if (other.owner or other) is not (cell.owner or cell):
                    cells.append(other)
            cell.met = len(alias_class.aliases)
        self._comparisons += len(cells)
        if self._comparisons > MOST_COMPARISONS:
            raise OutOfWorkError
        return cells

    def _spend(self, comparisons: int) -> None:
        self._comparisons += comparisons
        if self._comparisons > MOST_COMPARISONS:
            raise OutOfWorkError

    def _widened(self, value: int) -> list[AccessPath]:
        pointers = self.pointers(value)
        return pointers if len(pointers) <= MOST_TARGETS else [AccessPath(ANYWHERE, (None,))]

    def _initial(self, cell: Cell) -> int:
        root = cell.path.root
        cell.initial = self._new_bit(cell.path) if cell.is_external or root.kind == "parameter" else 0
        if root.kind not in ("local", "allocated") and cell.path.shape.kind not in ("number", "bytes"):
            cell.initial |= self.pointer(AccessPath(pointee(cell.path), (0,)))
        return cell.initial

    def _new_bit(self, path: AccessPath) -> int:
        self.sources.append(path)
        return 1 << len(self.sources) - 1


def _note_written(cell: Cell) -> None:
    cell.is_written = True
    if cell.alias_class:
        cell.alias_class.add(cell)
