"""The value-flow graph of a procedure, built by running the fixpoint engine over its statements."""

import re
from collections import defaultdict
from collections.abc import Hashable

from poem.analysis.engine import solve
from poem.program.places import Address, Constant, FunctionValue, Operand, Place, Variable
from poem.program.statements import Assign, Branch, Call, Load, Return, Statement, Store
from poem.program.types import Array, Named, Scalar, Type
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.engine.survey import fact_key
from poem.tasks.scan.flow import declarations
from poem.tasks.scan.flow.arithmetic import check_indexes, evaluate
from poem.tasks.scan.flow.calls import OwnCalls
from poem.tasks.scan.flow.frame import Capacity, Frame, capacity_of, key_of, variable_name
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
from poem.tasks.scan.flow.invocation import Argument, Invocation
from poem.tasks.scan.flow.library_calls import LibraryCall
from poem.tasks.scan.flow.value_types import is_number, marks_of
from poem.tasks.scan.library.entries import CONSTANT
from poem.tasks.scan.library.lookup import NO_RULES, Rules, split_name

_STARTED = "<started>"
_THROWN = "<thrown>"
_GETTER = re.compile(r"(get|is)[A-Z]\w*|toString|toPath|length|size")
_VARIADIC = ("__builtin_va_start", "__builtin_c23_va_start", "va_start")


class _Known(tuple[Hashable, ...]):
    """The key of a getter's result. It holds only while every path has made the call, and nothing has been written."""

    __slots__ = ()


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
        self._globals: dict[str, int] = {}
        self._parameters: list[int] = []
        self._variadic: int | None = None
        self._entry: State = {_STARTED: NOTHING}
        self._enter()

    def _enter(self) -> None:
        frame, heap, procedure = self._frame, self._heap, self._procedure
        heap.visit("entry", procedure.location)
        for variable, type_ in procedure.variables.items():
            is_fixed = variable.storage == "global" or (variable.name, variable.number) in frame.body.addressed
            if variable.name != _THROWN and (is_fixed or self._is_aggregate(type_)):
                cell = frame.cells[key_of(variable)] = heap.node("variable")
                self._entry[key_of(variable)] = frozenset((cell,))
                frame.names[cell] = variable_name(variable)
                if isinstance(type_, Array) and type_.length:
                    frame.capacities[cell] = capacity_of(type_)
                if variable.storage == "global":
                    self._globals[variable.name], frame.descriptions[cell] = cell, variable.name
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

    def _is_aggregate(self, type_: Type | None) -> bool:
        return self._frame.language == "c" and isinstance(type_, Array | Named)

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
            self._frame.define(statement.target, self._load(statement.place))
        elif isinstance(statement, Assign | Call):
            fresh = len(self._heap.spots)
            value = evaluate(self._frame, statement) if isinstance(statement, Assign) else self._call(statement)
            self._frame.define(statement.target, value)
            for owner in self._heap.objects(value):
                if owner >= fresh:
                    self._frame.makers.setdefault(owner, statement)
        elif isinstance(statement, Store):
            self._store(statement)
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
        lost = [key for key in state if type(key) is _Known and key not in other]
        for key in lost:
            del state[key]
        changed = bool(lost)
        for key, value in (other or self._entry).items():
            own = state.get(key)
            if own is not value and (type(key) is not _Known if own is None else not value <= own):
                state[key] = value if own is None else own | value
                changed = True
        return changed

    def _assume(self, facts: Facts) -> None:
        for fact in dict.fromkeys(facts):
            if isinstance(fact, Outcome):
                self._calls.assume(fact)
        apply_gains(self._frame, [fact for fact in facts if isinstance(fact, Gain)])

    def _load(self, place: Place) -> Value:
        frame, base = self._frame, self._frame.base(place)
        check_indexes(frame, place, base)
        symbol = declarations.field_symbol(place)
        is_property = symbol and place.path and frame.language == "swift"
        if symbol and is_property and (rules := frame.context.rules("function", symbol)) is not NO_RULES:
            receiver = frame.part(base, frame.steps(place, base)[:-1])
            return self._library(None, symbol, [Argument(None, receiver, None)], True, place.type, rules)
        value = frame.part(base, frame.steps(place, base), place.type)
        if not symbol:
            return value
        if isinstance(text := frame.context.fact(fact_key(place, frame.language) or ""), str):
            for node in value:
                self._heap.set_text(node, text)
        elif place.path:
            frame.descriptions |= dict.fromkeys(value, symbol)
        if sources := declarations.field_rules(frame, place).sources:
            key = _Known((symbol, *self._heap.objects(base)))
            if key not in self._heap.state:
                made = (frame.source(one.kind, one.what or f"`{symbol}`", place.type) for one in sources)
                self._heap.state[key] = frozenset(made)
            return self._heap.state[key] | value
        return value

    def _store(self, store: Store) -> None:
        frame, heap, place = self._frame, self._heap, store.place
        if isinstance(place.base, Variable) and place.base.name == _THROWN:
            return
        value, base = frame.value(store.value), frame.base(place)
        check_indexes(frame, place, base)
        if value:
            declarations.check_store(frame, place, store.value, value)
        if isinstance(store.value, FunctionValue):
            self._share_captured()
        path, name = frame.steps(place, base), frame.place_name(place)
        is_copied = is_number(place.type) or self._is_aggregate(place.type)
        if isinstance(place.base, Variable) and not place.path:
            self._assign(key_of(place.base), name, value, is_copied, place.type)
            return
        for owner in heap.objects(base):
            if frame.is_null(owner):
                continue
            length, overwrites = heap.length(base), bool(path) or owner not in frame.shifted
            nodes = heap.write(owner, path, value, overwrites, f"stored in `{name}`" if name else "")
            if length is not None and path == (f"[{length}]",):  # a literal list is being filled
                texts = [frame.descriptions.get(owner, "")] if length else []
                frame.descriptions[owner] = " ".join([*texts, frame.describe(store.value, value)])[:400]
                frame.capacities |= {owner: Capacity(length + 1, None)} if frame.language == "java" else {}
                for node in nodes:
                    heap.set_length(node, length + 1)
            for child in heap.objects(value) if path and not is_copied else ():
                if child not in frame.literals:
                    heap.link(child, owner, path)
        self._forget(base)

    def _assign(self, key: Hashable, name: str, value: Value, is_copied: bool, type_: Type | None) -> None:
        frame, heap = self._frame, self._heap
        marks, owners = marks_of(type_), heap.objects(value)
        if marks and any(owner not in heap.marks and owner not in frame.makers for owner in owners):
            value = frame.copied(value, type_)
        for owner in heap.objects(value):
            frame.names.setdefault(owner, name)
            if marks and owner in heap.parents:  # the index may change before the variable is checked
                heap.parents[owner] = {link: None for link in heap.parents[owner] if "[$" not in "".join(link[1])}
        if key not in frame.cells:
            heap.state[key] = value or frozenset((heap.node("uninitialised"),))
            frame.literals |= dict.fromkeys(() if value else heap.state[key])
            return
        cell = frame.cells[key]
        heap.state[key] = heap.state[key] & heap.held(cell) or frozenset((cell,))
        for node in heap.write(cell, (), value, overwrites=True, note=f"stored in `{name}`" * isinstance(key, str)):
            heap.set_text(node, heap.text(value) if value else "")
        if not is_copied:
            heap.state[key] |= value
            for child in heap.objects(value):
                if child not in frame.literals:
                    heap.link(child, cell, ())

    def _forget(self, value: Value) -> None:
        if known := [key for key in self._heap.state if type(key) is _Known]:
            owners = set(self._heap.objects(value))
            for key in known:
                if not owners.isdisjoint(key):
                    del self._heap.state[key]

    def _call(self, call: Call) -> Value:
        frame, heap = self._frame, self._heap
        symbol = call.callee if isinstance(call.callee, str) else ""
        given = [Argument(operand, frame.value(operand), frame.type_of(operand)) for operand in call.arguments]
        for operand in call.arguments:
            if isinstance(operand, Address) and operand.place.path and isinstance(operand.place.type, Scalar):
                check_indexes(frame, operand.place, NOTHING)
        if symbol in _VARIADIC and given:
            self._variadic = heap.node("variadic")
            return self._library(call, symbol, given, False, None, NO_RULES, frozenset((self._variadic,)))
        key = self._getter_key(call, symbol, given)
        if key and key in heap.state:
            return heap.state[key]
        rules = frame.context.rules("function", symbol) if symbol else NO_RULES
        is_modelled = any((rules.sources, rules.sinks, rules.sanitisers, rules.flows, rules.checks))
        targets = () if is_modelled else self._calls.targets(call)
        is_inner = "$" in symbol or any(target.startswith(self._procedure.symbol) for target in targets)
        shares = is_inner or any(owner in frame.functions for one in given for owner in heap.objects(one.value))
        if targets:
            self._export()
        if shares:
            self._share_captured()
        if targets and not call.is_library:
            value = frozenset((self._calls.follow(call, targets, [one.value for one in given]),))
        else:
            value = self._library(call, symbol, given, call.has_receiver, call.type, rules)
            if targets:
                value |= {self._calls.follow(call, targets, [frame.value(operand) for operand in call.arguments])}
        if key:
            heap.state[key] = value
        elif call.has_receiver and given and split_name(symbol).member.startswith(("set", "next", "read", "re")):
            self._forget(given[0].value)
        return value

    def _getter_key(self, call: Call, symbol: str, given: list[Argument]) -> _Known | None:
        """A check of a getter's result holds for the next call of it."""
        if not (call.has_receiver and given and _GETTER.fullmatch(split_name(symbol).member)) and symbol != "getenv":
            return None
        rest = call.arguments[call.has_receiver :]
        if (
            not all(isinstance(operand, Constant) for operand in rest)
            or "Next" in symbol
            or is_number(call.type) * rest
        ):
            return None
        return _Known((symbol, rest, *(self._heap.objects(given[0].value) if call.has_receiver else ())))

    def _library(
        self,
        call: Call | None,
        symbol: str,
        given: list[Argument],
        has_receiver: bool,
        type_: Type | None,
        rules: Rules,
        variadic: Value = NOTHING,
    ) -> Value:
        frame, heap = self._frame, self._heap
        result = heap.temporaries["result"] = frozenset((frame.typed_node("result", type_),))
        for owner in heap.objects(given[0].value) if variadic else ():
            heap.write(owner, (), variadic, overwrites=True)
        invocation = Invocation(frame, symbol, given, has_receiver, Argument(None, result, type_))
        if invocation.is_constructor and not invocation.arguments:
            for node in invocation.result.value:
                heap.set_length(node, 0)
                heap.set_text(node, "" if "String" in symbol else "{}")
        library_call = LibraryCall(frame, invocation, rules)
        value = library_call.run()
        if marks := marks_of(type_):
            for node in value - result:
                heap.marks.setdefault(node, marks)
        del heap.temporaries["result"]
        if call and (library_call.tests or not call.targets):
            self._guards.tests[call] = library_call.tests
        return value

    def _export(self, captured: bool = False) -> list[int]:
        """Other procedures see what this one has written to globals."""
        heap, exported = self._heap, []
        for name, cell in self._globals.items():
            if name.startswith(self._procedure.symbol + ".") == captured or self._frame.language == "c":
                if cell in heap.last_write:
                    heap.connect(heap.state[name] - {cell}, cell, GLOBAL, name)
                exported.append(cell)
        return exported

    def _share_captured(self) -> None:
        """A lambda sees the variables that it captures as they are when it is made, and may write them."""
        if self._frame.language != "c":
            for cell in self._export(captured=True):
                for node in self._heap.renew(cell):
                    self._heap.connect((cell,), node)

    def _return(self, statement: Return) -> None:
        frame, heap = self._frame, self._heap
        value, state = frame.value(statement.value), heap.state
        if value:
            declarations.check_result(frame, statement.value, value)
        self._export()
        if any(owner in frame.functions for owner in heap.objects(value)):
            self._share_captured()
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
            self._variadic,
            self._globals,
            frame.targets,
            {node: text for node, text in frame.constants.items() if node in edges},
        )
        is_method = declarations.receiver_count(procedure.parameters) and procedure.parameters[0].name[0] != "<"
        return Summary(
            [source for node, source in frame.sources.items() if node in edges],
            [name for name, cell in self._globals.items() if cell in edges],
            sorted(writes),
            sorted({target for targets in frame.targets.values() for target in targets}),
            split_name(procedure.symbol).owner if is_method else "",
            has_constant_sinks,
            packed(graph),
        )
