"""Analysing one procedure, and keeping of its state at the exit what a caller can see."""

from collections.abc import Collection, Mapping, Sequence

from poem.analysis.accesses import CROWDED, Accesses
from poem.analysis.aliases import AliasIndex
from poem.analysis.body import Body
from poem.analysis.constants import Constants
from poem.analysis.engine import OutOfWorkError, solve
from poem.analysis.memory import EVERY_STORE, MOST_TARGETS, UNWRITTEN, Cell, Memory, State, members
from poem.analysis.paths import ANYWHERE, AccessPath, Root
from poem.analysis.shapes import Shapes
from poem.analysis.summaries import CLOBBERED, INEXACT, Analysis, Flow, Node, Port, Read, Summary, Write
from poem.analysis.value_flow import MOST_CALLEES, RESULT, ValueFlow
from poem.program.statements import EXIT, Call

# Of each kind in a summary: reads, writes and releases. A call costs as much as its callee's summary is long, and in a
# large program most would be full. So one that cannot be whole keeps only the effects that are nearest.
MOST_EFFECTS = 96
FEW_EFFECTS = 24  # the limit if it has many callers; and of its own accesses if it is not whole
NEAREST_EFFECTS = 12
MOST_NEW_OBJECTS = 6  # that a summary tells apart


def analyse(body: Body, shapes: Shapes, callees: Mapping[str, Summary], addressed: Collection[str]) -> Analysis:
    """A callee with no summary is unknown code. `addressed` has the globals and fields whose address is taken."""
    assumed: dict[str, bool] = {}
    aliases: AliasIndex[Cell] = AliasIndex(lambda name: assumed.setdefault(name, name in addressed), body.addressed)
    accesses = Accesses(body.procedure, Memory(aliases))
    try:
        constants = Constants(body, callees)
        states = solve(body.procedure.blocks, body.order, ValueFlow(body, shapes, constants, callees, accesses))
    except OutOfWorkError:
        return Analysis(None, accesses.links(), {}, assumed, ("its analysis was stopped, as it took too much work",))
    calls = [statement for statement in body.definitions.values() if isinstance(statement, Call)]
    is_whole = all(symbol in callees and callees[symbol].is_whole for call in calls for symbol in call.targets)
    effects = _Effects(body, accesses, states.get(EXIT, {}), is_whole)
    summary = effects.summary._replace(constant=constants.result(), returns=EXIT in states)
    links, bounds = accesses.links(), []
    if any(len(call.targets) > MOST_CALLEES for call in calls):
        bounds.append(f"a call with more than {MOST_CALLEES} targets is taken as unknown code")
    if effects.is_cut:
        bounds.append("its callers see only the nearest of its many reads, writes and releases")
    if accesses.is_crowded:
        bounds.append(CROWDED)
    return Analysis(summary, links, effects.ports, assumed, tuple(bounds))


class _Effects:
    """The objects that the procedure made are numbered anew, in the order in which they are found to escape."""

    def __init__(self, body: Body, accesses: Accesses, state: State, is_whole: bool) -> None:
        self._accesses, self._memory, self._state = accesses, accesses.memory, state
        symbol, self._is_much_called = body.procedure.symbol, body.context.is_much_called
        self._new_roots: dict[Root, Root] = {}
        self._is_whole, self.is_cut = is_whole, False
        self.ports: dict[Port, tuple[Node, ...]] = {}

        read = self._nearest(list(accesses.exposed))
        self._read_positions = {cell.path: position for position, cell in enumerate(read)}
        result = self._flow(state.get(RESULT, UNWRITTEN)[1])
        releases = set(self._memory.releases.values())
        changed = [key for key, contents in state.items() if isinstance(key, Cell) and contents[0]]
        writes = self._writes([cell for cell in changed if cell not in releases])
        freed = self._nearest([cell for cell in changed if cell in releases and self._escapes(cell)])

        self.ports.update({Port(symbol, "reads", n): tuple(accesses.exposed[cell]) for n, cell in enumerate(read)})
        self.ports.update({Port(symbol, "writes", n): accesses.nodes(state[cell][0]) for n, cell in enumerate(writes)})
        self.ports.update({Port(symbol, "frees", n): accesses.nodes(state[cell][0]) for n, cell in enumerate(freed)})
        reads = tuple(Read(cell.path, accesses.distances[cell]) for cell in read)
        frees = tuple(self._renamed(cell.path).root for cell in freed)
        self.summary = Summary(
            reads, tuple(writes.values()), frees, result, checks=self._checks(), is_whole=self._is_whole
        )

    def _escapes(self, cell: Cell) -> bool:
        return cell.is_external or cell.path.root in self._new_roots

    def _nearest(self, cells: list[Cell], taken: int = 0) -> list[Cell]:
        cells.sort(key=lambda cell: self._accesses.distances.get(cell, 0))
        if self._is_whole and taken + len(cells) <= (FEW_EFFECTS if self._is_much_called else MOST_EFFECTS):
            return cells
        own = 0 if self._is_much_called else sum(not self._accesses.distances.get(cell) for cell in cells)
        room = max(0, NEAREST_EFFECTS - taken, min(own, FEW_EFFECTS - taken))
        self._is_whole = False
        self.is_cut |= len(cells) > room
        return cells[:room]

    def _writes(self, written: Sequence[Cell]) -> dict[Cell, Write]:
        """A write may let a new object escape, and the writes to that one then count too."""
        writes: dict[Cell, Write] = {}
        while cells := self._nearest(
            [cell for cell in written if cell not in writes and self._escapes(cell)], len(writes)
        ):
            for cell in cells:
                _, value, later = self._state[cell]
                is_sure, distance = later != EVERY_STORE, self._accesses.distances.get(cell, 0)
                path = self._renamed(cell.path)
                writes[cell] = Write(path, self._flow(value), is_sure and path.root.is_single, distance)
        return writes

    def _flow(self, value: int) -> Flow:
        inputs = [self._memory.sources[bit] for bit in members(value & ~self._memory.pointer_bits)]
        arguments = {path.root.number for path in inputs if path.root.kind == "parameter"}
        reads = {self._read_positions[path] for path in inputs if path in self._read_positions}
        pointers = [path for path in self._memory.pointers(value) if path.root.kind not in ("local", "parameter")]
        pointers = list(dict.fromkeys(map(self._renamed, pointers)))
        if len(pointers) > MOST_TARGETS:
            pointers = [AccessPath(ANYWHERE, (None,))]
        return Flow(tuple(pointers), tuple(sorted(arguments)), tuple(sorted(reads)), value & (INEXACT | CLOBBERED))

    def _renamed(self, path: AccessPath) -> AccessPath:
        root = path.root
        if root.is_external:
            return path
        if root not in self._new_roots:
            number = min(len(self._new_roots), MOST_NEW_OBJECTS)
            is_single = root.is_single and number < MOST_NEW_OBJECTS
            kind = root.kind if root.kind == "allocated" else "opaque"
            self._new_roots[root] = Root(kind, number=number, is_single=is_single)
        return path.within(self._new_roots[root])

    def _checks(self) -> tuple[int, ...]:
        followed = [pointer.root.via for pointer in self._memory.pointers(self._accesses.checked)]
        return tuple(
            sorted({via.root.number for via in followed if via and via.root.kind == "parameter" and not via.steps})
        )
