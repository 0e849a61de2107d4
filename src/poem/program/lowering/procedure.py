"""One body's steps to statements."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from poem.frontend.syntax.body import Body
from poem.program.literals import number_value, string_value
from poem.program.lowering.walk import StepWalk
from poem.program.places import Address, Constant, Element, Field, FunctionValue, Operand, Place, Temporary, Variable
from poem.program.statements import (
    Assign,
    BasicBlock,
    Branch,
    Call,
    Load,
    Location,
    Procedure,
    Return,
    Statement,
    Store,
)
from poem.program.types import Type

_temporary = cache(Temporary)


@dataclass
class WalkedCode:
    """What the bodies of one walk share."""

    walk: StepWalk
    symbols: dict[Body, str]
    locate: Callable[[int, int], Location]
    _locations: dict[int, Location] = field(default_factory=dict)

    def location(self, node: int) -> Location:
        if (location := self._locations.get(node)) is None:
            tree = self.walk.tree
            location = self._locations[node] = self.locate(tree.starts[node], tree.ends[node])
        return location


@cache
def _methods(lowering: type) -> dict[str, Callable[[Any, int, str], Operand | None]]:
    return {name.removeprefix("on_"): getattr(lowering, name) for name in dir(lowering) if name.startswith("on_")}


class ProcedureLowering:
    """A step labelled `binary +` goes to `on_binary(step, "+")`, which adds statements and returns the step's value.

    A step that names a place loads it at once. If a later step wants the place itself, `take_place` undoes the load.
    """

    def __init__(self, code: WalkedCode, body: Body) -> None:
        self.code = code
        self.walk = code.walk
        self.tree = code.walk.tree
        self.body = body
        self.nodes = body.nodes
        self.operands = body.operands
        self.blocks = [BasicBlock([], [*targets]) for targets in body.successors]
        for block, handler in body.raises.items():
            self.blocks[block].handler = handler
        self.block_of = {step: block for block, steps in enumerate(body.blocks) for step in steps}
        self.statements: list[Statement] = []  # of the current step's block
        self.values: list[Operand | None] = []  # by step
        self.places: dict[int, Place] = {}  # by step
        self.variables: dict[Hashable, Place] = {}
        self._loads: dict[int, Load] = {}
        self.parameters: dict[Variable, Location] = {}
        self._cases: dict[int, tuple[int, int]] = {}  # by the block where a case starts: its first and last test
        self._subjects = {start: step for block, step in body.switches.items() for start in body.successors[block]}
        self._temporaries = 0

    def procedure(self, name: str, *, is_initialiser: bool) -> Procedure:
        lowering: type = type(self)
        methods, blocks, block_of, values = _methods(lowering), self.blocks, self.block_of, self.values
        for step, label in enumerate(self.body.labels):
            self.statements = blocks[block_of[step]].statements
            word, _, rest = label.partition(" ")
            values.append(methods[word](self, step, rest) if word in methods else self.unknown(step))
        for block in self.body.switches:
            self._chain_cases(blocks[block])
        return Procedure(
            self.code.symbols[self.body],
            name,
            self.code.location(self.body.node),
            list(self.parameters),
            list(self.parameters.values()),
            blocks,
            variables={place.base: place.type for place in self.variables.values() if isinstance(place.base, Variable)},
            is_initialiser=is_initialiser,
        )

    # What a language may override, besides the steps

    def type_of(self, step: int) -> Type | None:
        return None

    def variable_type(self, variable: Hashable) -> Type | None:
        return None

    def variable_name(self, token: int, variable: Hashable) -> str:
        return variable if isinstance(variable, str) else self.tree.labels[token]

    def new_variable(self, variable: Hashable, name: str) -> Variable:
        """A local that a lambda captures is a global, so that both procedures can name it."""
        if isinstance(variable, str):
            return Variable(name, "global")
        number = variable[0] if isinstance(variable, tuple) else variable if isinstance(variable, int) else 0
        if variable not in self.walk.captured:
            return Variable(name, "local", number)
        outermost = self.body
        while outermost in self.walk.enclosing:
            outermost = self.walk.enclosing[outermost]
        return Variable(f"{self.code.symbols.get(outermost)}.{name}", "global", number)

    def converted(self, step: int | None, wanted: Type | None) -> Operand | None:
        """A step's value, where one of this type is wanted."""
        return None if step is None else self.values[step]

    def compound(self, step: int, operator: str, old: int, operand: int | None) -> Operand:
        """The new value in `old += operand` and `old++`."""
        right = Constant(1) if operator in ("++", "--") else self.value(operand)
        return self.assign(step, operator[:-1], self.value(old), right, type_=self.type_of(old))

    def case_condition(self, step: int, subject: int | None) -> Operand | None:
        if subject is None or self.operands[step][0] is None:
            return None
        value = self.value(self.operands[step][0])
        return self.assign(step, "==", self.value(subject), value) if isinstance(value, Constant) else None

    # Making statements

    def location(self, step: int) -> Location:
        return self.code.location(self.nodes[step])

    def temporary(self) -> Temporary:
        self._temporaries += 1
        return _temporary(self._temporaries)

    def assign(self, step: int, operator: str, *operands: Operand, type_: Type | None = None) -> Temporary:
        self.statements.append(Assign(self.location(step), target := self.temporary(), operator, operands, type_))
        return target

    def unknown(self, step: int) -> Temporary:
        return self.assign(step, "unknown", *self.known(self.operands[step]), type_=self.type_of(step))

    def known(self, steps: Iterable[int | None]) -> list[Operand]:
        return [value for step in steps if step is not None and (value := self.values[step]) is not None]

    def value(self, step: int | None) -> Operand:
        """Code that was misread may have no value where it needs one."""
        value = None if step is None else self.values[step]
        return self.assign(len(self.values), "unknown") if value is None else value

    def load(self, step: int, place: Place) -> Operand:
        self.places[step] = place
        load = self._loads[step] = Load(self.location(step), self.temporary(), place)
        self.statements.append(load)
        return load.target

    def take_place(self, step: int) -> Place | None:
        """The place that a step names, if any. The step's value must not be used afterwards."""
        if load := self._loads.pop(step, None):
            statements = self.blocks[self.block_of[step]].statements
            if statements and statements[-1] is load:
                statements.pop()
            elif load in statements:
                statements.remove(load)
        return self.places.get(step)

    def pointee(self, step: int | None, path: tuple[Field | Element, ...], type_: Type | None) -> Place:
        """Part of what a step's value points or refers to."""
        value = self.value(step)
        if not isinstance(value, Temporary):
            value = self.assign(len(self.values), "copy", value, type_=None if step is None else self.type_of(step))
        return Place(value, path, type_)

    def variable_place(self, token: int, variable: Hashable) -> Place:
        if variable not in self.variables:
            name = self.variable_name(token, variable)
            self.variables[variable] = Place(self.new_variable(variable, name), (), self.variable_type(variable))
        return self.variables[variable]

    def call(self, step: int, callee: str | Operand, arguments: Iterable[tuple[int | None, Operand]]) -> Operand:
        """Each argument is its step and its value."""
        given, location = list(arguments), self.location(step)
        values = tuple(value for _, value in given)
        locations = tuple(location if argument is None else self.location(argument) for argument, _ in given)
        call = Call(location, self.temporary(), callee, values, locations, type=self.type_of(step))
        self.statements.append(call)
        return call.target

    # Variables

    def on_constant(self, step: int, label: str) -> Operand | None:
        kind, _, text = label.partition(" ")
        if kind == "string":
            return Constant(string_value(self.tree.source(self.nodes[step])))
        if kind == "null":
            return Constant(None)
        if kind == "bool":
            return Constant(int(text.lower() == "true"))
        if kind == "char" and len(character := string_value(text)) == 1:
            return Constant(ord(character))
        if kind in ("int", "float") and (number := number_value(text)) is not None:
            return Constant(number)
        return self.unknown(step)

    def on_read(self, step: int, _: str) -> Operand | None:
        token = self.nodes[step]
        return self.load(step, self.variable_place(token, self.walk.variable_of[token]))

    def on_param(self, step: int, _: str) -> None:
        token, variable = self.walk.written[self.body, step]
        parameter = Variable(self.variable_name(token, variable), "parameter", len(self.parameters))
        place = Place(parameter, (), self.variable_type(variable))
        self.parameters[parameter] = location = self.location(step)
        if variable in self.walk.captured:
            self.statements.append(Store(location, self.variable_place(token, variable), self.load(step, place)))
        else:
            self.variables[variable] = place

    def on_declare(self, step: int, _: str) -> None:
        token, variable = self.walk.written[self.body, step]
        if not isinstance(variable, str):  # a global has a value all the same
            self.statements.append(Store(self.location(step), self.variable_place(token, variable), None))

    def on_assign(self, step: int, operator: str) -> Operand | None:
        if operator:
            return self._update(step, operator, *self.operands[step])
        token, variable = self.walk.written[self.body, step]
        place = self.variable_place(token, variable)
        value = self.converted(self.operands[step][0], place.type) or self.value(None)
        self.statements.append(Store(self.code.location(token), place, value))
        return value

    def on_overwrite(self, step: int, _: str) -> None:
        place = self.variable_place(*self.walk.written[self.body, step])
        self.statements.append(Store(self.location(step), place, self.unknown(step)))

    def on_store(self, step: int, operator: str) -> Operand | None:
        source, target = self.operands[step]
        if operator:
            return self._update(step, operator, target, source)
        if target is None or (place := self.take_place(target)) is None:
            return self.unknown(step)
        value = self.converted(source, place.type) or self.value(None)
        self.statements.append(Store(self.location(target), place, value))
        return value

    def _update(self, step: int, operator: str, target: int | None, source: int | None) -> Operand:
        if target is None or target not in self.places:
            return self.unknown(step)
        value = self.compound(step, operator, target, source)
        self.statements.append(Store(self.location(target), self.places[target], value))
        return value

    # Expressions

    def on_binary(self, step: int, operator: str) -> Operand | None:
        operands = self.known(self.operands[step])
        return self.assign(step, operator, *operands) if len(operands) == 2 else self.unknown(step)

    def on_unary(self, step: int, operator: str) -> Operand | None:
        operands = self.known(self.operands[step])
        return self.assign(step, operator, *operands) if len(operands) == 1 else self.unknown(step)

    def on_prefix(self, step: int, operator: str) -> Operand | None:
        operand = next(iter(self.operands[step]), None)
        if operator == "&" and operand is not None and (place := self.take_place(operand)):
            return Address(place)
        return self.on_unary(step, operator)

    def on_cast(self, step: int, _: str) -> Operand | None:
        return self.assign(step, "cast", *self.known(self.operands[step][-1:]), type_=self.type_of(step))

    def on_member(self, step: int, label: str) -> Operand | None:
        owner = next(iter(self.operands[step]), None)
        return self.load(step, self.pointee(owner, (Field(label.rpartition(" ")[2]),), self.type_of(step)))

    def on_subscript(self, step: int, _: str) -> Operand | None:
        owner, *indexes = self.operands[step] or [None]
        index = self.value(indexes[0]) if len(indexes) == 1 else None
        return self.load(step, self.pointee(owner, (Element(index),), self.type_of(step)))

    def on_new(self, step: int, _: str) -> Operand | None:
        return self.assign(step, "new", *self.known(self.operands[step]), type_=self.type_of(step))

    def on_call(self, step: int, name: str) -> Operand | None:
        arguments = [(argument, self.value(argument)) for argument in self.operands[step]]
        if not name and not arguments:
            return self.unknown(step)
        callee = name or arguments.pop(0)[1]
        return self.call(step, callee.symbol if isinstance(callee, FunctionValue) else callee, arguments)

    def on_closure(self, step: int, _: str) -> Operand | None:
        symbol = self.code.symbols.get(self.walk.closures[self.body, step])
        return self.unknown(step) if symbol is None else FunctionValue(symbol)

    def on_phi(self, step: int, operator: str) -> Operand | None:
        """Each operand is defined on its own side, so that one from a side which is never taken has no value."""
        join, operands = self.statements, list[Operand]()
        for side in self.operands[step]:
            if side is None or (value := self.values[side]) is None:
                continue
            self.statements = self.blocks[self.block_of[side]].statements
            if operator in ("&&", "||") and not self._has_ended(side):
                value = self.assign(side, "!=", value, Constant(0))
            elif isinstance(value, Constant | Address | FunctionValue) and not self._has_ended(side):
                value = self.assign(side, "copy", value, type_=self.type_of(side))
            operands.append(value)
        self.statements = join
        if operator in ("&&", "||"):
            operands.append(Constant(int(operator == "||")))
        return self.assign(step, "phi" if operands else "unknown", *operands, type_=self.type_of(step))

    def _has_ended(self, step: int) -> bool:
        block = self.blocks[self.block_of[step]]
        return block.handler is not None or (
            bool(block.statements) and isinstance(block.statements[-1], Branch | Return)
        )

    # Control

    def on_br(self, step: int, _: str) -> None:
        tested, tree = self.operands[step][0], self.tree
        condition = None
        if tested is not None and self.body.labels[tested] not in ("#if", "has next", "has type"):
            condition = self.values[tested]
        node = self.nodes[step]
        is_coalescing = tree.kinds[node] == "nil_coalescing_expression" and self.nodes[tested or 0] != node
        if condition and is_coalescing:  # it asks whether the right side is needed
            condition = self.assign(step, "==", condition, Constant(None))
        self.statements.append(Branch(self.location(step), condition))

    def on_ret(self, step: int, _: str) -> None:
        result = next(iter(self.operands[step]), None)
        self.statements.append(Return(self.location(step), self.converted(result, self.result_type())))

    def result_type(self) -> Type | None:
        return None

    def on_case(self, step: int, _: str) -> None:
        """Move what has computed the case's value into a test, which `_chain_cases` puts before the case."""
        start = self.block_of[step]
        if start not in self._subjects:
            return
        condition = self.case_condition(step, self._subjects[start])
        self.blocks.append(BasicBlock([*self.statements, Branch(self.location(step), condition)], [start]))
        self.statements.clear()
        test = len(self.blocks) - 1
        if start in self._cases:
            self.blocks[self._cases[start][1]].successors.append(test)
        self._cases[start] = self._cases.get(start, (test,))[0], test

    def _chain_cases(self, switch: BasicBlock) -> None:
        """If no test holds, a `default` follows, or the end. With neither, some case must hold all the same."""
        starts, last = switch.successors, switch
        switch.successors = []
        for start in filter(self._cases.__contains__, starts):
            last.successors.append(self._cases[start][0])
            last = self.blocks[self._cases[start][1]]
        last.successors.append(len(self.blocks))
        self.blocks.append(BasicBlock([], [start for start in starts if start not in self._cases] or starts))

    def _nothing(self, step: int, _: str) -> None:
        return None

    on_switch = on_unreachable = on_defer = on_lock = on_unlock = _nothing
