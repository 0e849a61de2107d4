"""The value-flow graph of a procedure, built by running the fixpoint engine over its statements."""

from collections import defaultdict
from collections.abc import Hashable

from poem.analysis.engine import solve
from poem.program.places import Operand
from poem.program.statements import Assign, Branch, Call, Load, Return, Statement, Store
from poem.program.types import Array
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.flow import declarations
from poem.tasks.scan.flow.accesses import THROWN, Accesses, Known, is_aggregate
from poem.tasks.scan.flow.arithmetic import evaluate
from poem.tasks.scan.flow.calls import OwnCalls
from poem.tasks.scan.flow.dispatch import Dispatch
from poem.tasks.scan.flow.frame import Frame, capacity_of, key_of, variable_name
from poem.tasks.scan.flow.gains import Gain, apply_gains
from poem.tasks.scan.flow.graph import (
    ANY_OUTCOME,
    EXIT,
    GLOBAL,
    RESULT,
    SINK,
    TRUE,
    ZERO,
    Edge,
    FlowGraph,
    Summary,
    packed,
)
from poem.tasks.scan.flow.guards import Facts, Guards, Outcome, sign_of
from poem.tasks.scan.flow.heap import NOTHING, State, Value
from poem.tasks.scan.flow.value_types import is_number
from poem.tasks.scan.library.entries import CONSTANT
from poem.tasks.scan.library.lookup import split_name

_STARTED = "<started>"


def summarise(subject: Subject) -> Summary:
    builder = _Builder(subject)
    solve(subject.body.procedure.blocks, subject.body.order, builder)
    return builder.summary()


class _Builder:
    def __init__(self, subject: Subject) -> None:
        self._frame = frame = Frame(subject)
        self._heap, self._procedure = frame.heap, subject.body.procedure
        self._guards, self._calls = Guards(frame), OwnCalls(frame)
        self._firsts = {block.statements[0] for block in self._procedure.blocks if block.statements}
        self._accesses = Accesses(frame)
        self._dispatch = Dispatch(frame, self._accesses, self._calls, self._guards)
        self._parameters: list[int] = []
        self._entry: State = {_STARTED: NOTHING}
        self._enter()

    def _enter(self) -> None:
        frame, heap, procedure = self._frame, self._heap, self._procedure
        heap.visit("entry", procedure.location)
        for variable, type_ in procedure.variables.items():
            is_fixed = variable.storage == "global" or (variable.name, variable.number) in frame.body.addressed
            if variable.name != THROWN and (is_fixed or is_aggregate(frame, type_)):
                cell = frame.cells[key_of(variable)] = heap.node("variable")
                self._entry[key_of(variable)] = frozenset((cell,))
                frame.names[cell] = variable_name(variable)
                if isinstance(type_, Array) and type_.length:
                    frame.capacities[cell] = capacity_of(type_)
                if variable.storage == "global":
                    self._accesses.globals[variable.name], frame.descriptions[cell] = cell, variable.name
        for number, variable in enumerate(procedure.parameters):
            heap.location = procedure.parameter_locations[number]
            type_ = procedure.variables.get(variable)
            node = frame.typed_node("parameter", type_)
            self._parameters.append(node)
            self._entry["parameter", "", number] = frozenset((node,))
            sources = declarations.parameter_sources(frame, number)
            value = {node, *(frame.source(one.kind, one.what or "a parameter", type_) for one in sources[:1])}
            frame.names |= dict.fromkeys(value, variable.name)
            if key_of(variable) in frame.cells:
                heap.connect(value, frame.cells[key_of(variable)])
            else:
                self._entry[key_of(variable)] = frozenset(value)

    def _begin(self, state: State, site: Hashable, statement: Statement) -> None:
        if not state:
            state |= self._entry
        self._heap.state = state
        self._heap.visit(site, statement.location)

    def transfer(self, state: State, statement: Statement) -> bool:
        self._begin(state, statement, statement)
        if statement in self._firsts or isinstance(statement, Branch):
            self._heap.temporaries.clear()
        if isinstance(statement, Load):
            self._frame.define(statement.target, self._accesses.load(statement.place))
        elif isinstance(statement, Assign | Call):
            fresh = len(self._heap.spots)
            value = (
                evaluate(self._frame, statement) if isinstance(statement, Assign) else self._dispatch.result(statement)
            )
            self._frame.define(statement.target, value)
            for owner in self._heap.objects(value):
                if owner >= fresh:
                    self._frame.makers.setdefault(owner, statement)
        elif isinstance(statement, Store):
            self._accesses.store(statement)
        elif isinstance(statement, Return):
            self._return(statement)
        return True

    def refine(self, state: State, branch: Branch, holds: bool) -> bool:
        if not self._frame.subject.constants.allows(branch, holds):
            return False
        self._begin(state, (branch, holds), branch)
        self._assume(self._guards.implied(branch.condition, TRUE if holds else ZERO))
        if holds and self._frame.language == "c" and branch in self._frame.body.repeated:
            self._guards.pass_limit_to_counter(branch)
        return True

    def join(self, state: State, other: State) -> bool:
        if not state:
            state |= self._entry
        lost = [key for key in state if type(key) is Known and key not in other]
        for known in lost:
            del state[known]
        changed = bool(lost)
        for key, value in (other or self._entry).items():
            own = state.get(key)
            if own is not value and (type(key) is not Known if own is None else not value <= own):
                state[key] = value if own is None else self._heap.merged((id(state), key), own | value)
                changed |= state[key] != own
        return changed

    def _assume(self, facts: Facts) -> None:
        for fact in dict.fromkeys(facts):
            if isinstance(fact, Outcome):
                self._calls.assume(fact)
        apply_gains(self._frame, [fact for fact in facts if isinstance(fact, Gain)])

    def _return(self, statement: Return) -> None:
        frame, heap = self._frame, self._heap
        value, state = frame.value(statement.value), heap.state
        if value:
            declarations.check_result(frame, statement.value, value)
        self._accesses.export()
        if any(owner in frame.functions for owner in heap.objects(value)):
            self._accesses.share_captured()
        site = heap.node("return", f"returned by `{self._procedure.name}`")
        heap.connect(value, site, EXIT, (RESULT, ANY_OUTCOME))
        temporaries = heap.temporaries
        for outcomes, facts in self._outcomes(statement.value, value):
            heap.state, heap.temporaries = state.copy() if facts else state, {}
            self._assume(facts)
            for number in range(len(self._parameters)):
                heap.connect(heap.state["parameter", "", number], site, EXIT, (number, outcomes))
        heap.state, heap.temporaries = state, temporaries

    def _outcomes(self, operand: Operand | None, value: Value) -> list[tuple[int, Facts]]:
        literals, owners = self._frame.literals, self._heap.objects(value)
        if len(owners) == 1 and owners[0] in literals:
            return [(sign_of(literals[owners[0]]), [])]
        if owners and (is_number(self._frame.type_of(operand)) or self._frame.type_of(operand) is None):
            split = [(outcomes, self._guards.implied(operand, outcomes, 1)) for outcomes in (TRUE, ZERO)]
            if any(facts for _, facts in split):
                return split
        return [(ANY_OUTCOME, [])]

    def summary(self) -> Summary:
        frame, heap, procedure = self._frame, self._heap, self._procedure
        edges: dict[int, list[Edge]] = defaultdict(list)
        writes, has_constant_sinks = set(), False
        for made in heap.edges.values():
            for origin, node, operation, argument in dict.fromkeys(made):
                edges[origin].append((node, operation, argument))
                if operation == GLOBAL:
                    writes.add(argument)
                elif operation == SINK and CONSTANT in argument.kinds:
                    has_constant_sinks = True
        graph = FlowGraph(
            frame.context.unit.path,
            procedure.name,
            frame.language,
            heap.spots,
            {node: name for node, owner in enumerate(heap.owners) if (name := frame.names.get(owner))},
            dict(edges),
            heap.marks,
            self._parameters,
            self._dispatch.variadic,
            self._accesses.globals,
            frame.targets,
            {node: text for node, text in frame.constants.items() if node in edges},
        )
        is_method = declarations.receiver_count(procedure.parameters) and procedure.parameters[0].name[0] != "<"
        return Summary(
            [source for node, source in frame.sources.items() if node in edges],
            [name for name, cell in self._accesses.globals.items() if cell in edges],
            sorted(writes),
            sorted({target for targets in frame.targets.values() for target in targets}),
            split_name(procedure.symbol).owner if is_method else "",
            has_constant_sinks,
            packed(graph),
        )
