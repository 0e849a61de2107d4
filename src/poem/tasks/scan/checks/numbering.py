"""Value numbering: one pass over the blocks, in which a loop's head gets a phi for all that the loop may store."""

from collections import defaultdict
from collections.abc import Sequence

from poem.program.places import Address, Constant, Field, Operand, Temporary, Variable
from poem.program.statements import ENTRY, EXIT, Assign, BasicBlock, Branch, Call, Load, Store
from poem.program.types import Pointer
from poem.tasks.scan.checks.evaluation import Evaluator, Local, State
from poem.tasks.scan.checks.names import THROWN, place_name
from poem.tasks.scan.checks.values import ANY_POINTER, Block, Cell, ValueGraph, cell_name
from poem.tasks.scan.engine.checker import Subject


def value_graph(subject: Subject) -> ValueGraph:
    return _Numbering(subject).graph()


class _Numbering:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._evaluator = subject, Evaluator(subject)
        self._source = [subject.body.procedure.blocks[number] for number in subject.body.order]
        self._rank = {number: rank for rank, number in enumerate(subject.body.order)}
        self._blocks: dict[int, Block] = {}
        self._arriving: dict[int, dict[int, State]] = defaultdict(dict)
        self._loop_phis: dict[int, State] = {}
        self._loop_ends = {
            self._rank[head]: rank
            for rank, block in enumerate(self._source)
            for head in (*block.successors, block.handler)
            if head is not None and self._rank[head] <= rank
        }

    def graph(self) -> ValueGraph:
        evaluator, subject = self._evaluator, self._subject
        for rank, block in enumerate(self._source):
            if rank in self._arriving or rank == ENTRY:
                self._visit(rank, block)
        unit, exit_ = subject.context.unit, self._rank.get(EXIT)
        name, written = subject.body.procedure.name, sorted(evaluator.written)
        return ValueGraph(
            unit.path,
            name,
            unit.language,
            evaluator.values,
            self._blocks,
            exit_,
            written,
            evaluator.held,
            evaluator.names,
        )

    def _visit(self, rank: int, block: BasicBlock) -> None:
        evaluator, arriving = self._evaluator, self._arriving.pop(rank, {})
        first_value = len(evaluator.values)
        state = self._joined(rank, arriving) if arriving else evaluator.entry()
        self._choose(rank, block, list(arriving))
        events, state = evaluator.run(block, state)
        successors: list[int | None] = [self._rank[successor] for successor in block.successors]
        last = block.statements[-1] if block.statements else None
        condition = branch = None
        if isinstance(last, Branch):
            condition, branch = evaluator.condition(last), last.location
            allows = self._subject.constants.allows
            successors = [one if allows(last, side == 0) else None for side, one in enumerate(successors)]
        # A `goto` may lead back to a block that constants have cut off from above.
        successors = [one if one is None or one >= rank or one in self._blocks else None for one in successors]
        # Only calls are taken to throw. The choice among `catch` clauses passes on what none of them takes.
        throws = isinstance(last, Call) or (last is None and any(map(self._is_catch, block.successors)))
        handler = self._rank[block.handler] if block.handler is not None and throws else None
        dominator = self._dominator(list(arriving))
        self._blocks[rank] = Block(events, successors, handler, condition, branch, {}, dominator, first_value)
        for successor in (*successors, handler):
            if successor is not None and successor > rank:
                self._arriving[successor][rank] = state
            elif successor in self._loop_phis:
                self._move(rank, successor, self._loop_phis[successor], state)

    def _is_catch(self, number: int) -> bool:
        first = next(iter(self._subject.body.procedure.blocks[number].statements), None)
        return isinstance(first, Load) and place_name(first.place, self._subject.body) == THROWN

    def _joined(self, rank: int, arriving: dict[int, State]) -> State:
        first, *others = arriving.values()
        if not others and rank not in self._loop_ends:
            return first
        locals_: set[Local] = set()
        cells: set[Cell] = set()
        for other in others:
            if other.locals is not first.locals:
                locals_.update(local for local, _ in first.locals.items() ^ other.locals.items())
            if other.memory is not first.memory:
                cells.update(cell for cell, _ in first.memory.items() ^ other.memory.items())
        # A variable that one side has not declared is out of scope.
        locals_ = {local for local in locals_ if all(local in state.locals for state in arriving.values())}
        if rank in self._loop_ends:
            stored, names = _stored_in(self._source[rank : self._loop_ends[rank] + 1])
            locals_ |= stored & first.locals.keys()
            known = (*first.memory, *self._evaluator.contents)
            cells.update(
                cell for cell in known if ANY_POINTER in names or cell_name(self._evaluator.values, cell) in names
            )
        new = self._evaluator.fresh
        phis = State(
            {key: new("phi", rank) for key in sorted(locals_)},
            {key: new("phi", rank) for key in sorted(cells, key=str)},
        )
        self._loop_phis[rank] = phis
        for source, state in arriving.items():
            self._move(source, rank, phis, state)
        return State(
            first.locals | phis.locals if locals_ else first.locals,
            {**first.memory, **phis.memory} if cells else first.memory,
        )

    def _choose(self, rank: int, block: BasicBlock, sources: Sequence[int]) -> None:
        """For `?:`, `&&` and the like. Each side gives the operand that was defined last on the way through it."""
        for statement in block.statements:
            if isinstance(statement, Assign) and statement.operator == "phi":
                phi = self._evaluator.temporaries[statement.target.number] = self._evaluator.fresh("phi", rank)
                for source in sources:
                    value = self._evaluator.value(self._operand_from(source, statement.operands))
                    self._blocks[source].moves.setdefault(rank, []).append((phi, value))

    def _operand_from(self, rank: int, operands: Sequence[Operand]) -> Operand | None:
        definitions = self._subject.body.definitions
        defined: dict[object, Operand] = {
            definitions.get(one.number): one for one in operands if isinstance(one, Temporary)
        }
        while True:
            for statement in reversed(self._source[rank].statements):
                if statement in defined:
                    return defined[statement]
            if rank == ENTRY:
                return next((operand for operand in operands if isinstance(operand, Constant)), None)
            rank = self._blocks[rank].dominator

    def _move(self, source: int, target: int, phis: State, state: State) -> None:
        moves = [(phi, state.locals[local]) for local, phi in phis.locals.items() if local in state.locals]
        moves += [(phi, self._evaluator.read(state.memory, cell)) for cell, phi in phis.memory.items()]
        if moves:
            self._blocks[source].moves[target] = moves

    def _dominator(self, sources: Sequence[int]) -> int:
        common = sources[0] if sources else ENTRY
        for other in sources[1:]:
            while common != other:
                common, other = min(common, other), self._blocks[max(common, other)].dominator
        return common


def _stored_in(blocks: Sequence[BasicBlock]) -> tuple[set[Local], set[str]]:
    """The locals, and the names of the cells."""
    locals_, names = set(), set()
    for block in blocks:
        for statement in block.statements:
            if isinstance(statement, Store):
                places = [statement.place]
            elif isinstance(statement, Call):
                places = [argument.place for argument in statement.arguments if isinstance(argument, Address)]
            else:
                continue
            for place in places:
                if isinstance(place.base, Variable) and not place.path:
                    locals_.add((place.base.name, place.base.number))
                    names.add(place.base.name)
                elif not place.path and isinstance(place.type, Pointer):
                    names.add(ANY_POINTER)
                else:
                    names.add(place.path[-1].name if place.path and isinstance(place.path[-1], Field) else "")
    return locals_, names
