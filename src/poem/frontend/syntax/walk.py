"""One pass over a tree in evaluation order. It resolves names and records each function's steps and blocks."""

import re
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import TypeAlias

from poem.frontend.syntax.body import ENTRY, EXIT, Body
from poem.frontend.syntax.grammar import Grammar, Value, Visit
from poem.frontend.syntax.scopes import Scopes
from poem.frontend.syntax.tree import MASKED, Tree

GUARD_DEPTH = 4
ASSIGNMENT_DEPTH = 4
DEAD = -1  # the current block after a jump
_BY_TYPE = ("string", "null", "this")  # constants whose text is no part of their label
_FLOAT = re.compile(r"(?!0[xX]).*[.eE]|0[xX].*[pP]")


@dataclass
class Frame:
    """An enclosing construct that a jump may target or must pass through."""

    kind: str  # loop, switch, label, handler or cleanup
    end: int  # the block that `break`, an exception or a jump through a cleanup goes to
    again: int = DEAD  # for `continue`, or the block that picks a case
    name: str | None = None
    values: list[Value] = field(default_factory=list)
    exhaustive: bool = False
    next_case: int = DEAD  # where `fallthrough` goes
    interrupted: dict[tuple[int, int], None] = field(default_factory=dict)  # jumps to resume after a cleanup


@dataclass
class Cursor:
    """Where the walk is. A function or closure starts a new one."""

    body: Body
    block: int = ENTRY
    exit: int = EXIT
    frames: list[Frame] = field(default_factory=list)
    goto_targets: dict[str, int] = field(default_factory=dict)
    right_sides: list[list[int]] = field(default_factory=list)  # variable tokens seen in open assignments
    tried: range = range(0)  # the bytes that Swift's latest `try` covers
    entered: set[int] = field(default_factory=set)  # blocks that some edge leads to


class Walk:
    def __init__(
        self, tree: Tree, grammar: "Grammar[Walk]", functions: set[str], never_return: Collection[str]
    ) -> None:
        self.tree = tree
        self.grammar = grammar
        self.functions = functions
        self.types = {name for node in tree.find(grammar.types) if (name := _name_of(tree, node))}
        self.never_return = never_return
        self.scopes = Scopes()
        self.bodies = [Body(None, 0)]  # the first holds whatever is outside all functions
        self.place = Cursor(self.bodies[0])
        self.guards: tuple[int, ...] = ()
        self.cleanup_copies = 0

        self.roles: dict[int, str] = {}
        self.tokens: list[int] = []  # of variables, in evaluation order
        self.variable_of: dict[int, Hashable] = {}
        self.guards_of: dict[int, tuple[int, ...]] = {}
        self.computed_from: dict[int, list[int]] = {}

    def run(self, visit: Visit) -> None:
        tree, handlers, opaque = self.tree, self.grammar.handlers, self.grammar.opaque
        kinds, children, parts = tree.kinds, tree.children, tree.parts
        waiting: list[Visit] = []
        value: Value = None
        while True:
            try:
                work = visit.send(value)
            except StopIteration as finished:
                if not waiting:
                    break
                visit, value = waiting.pop(), finished.value
                continue
            value = None
            while isinstance(work, int):
                if not children[work]:
                    value, work = self._token(work), None
                elif (kind := kinds[work]) in opaque:
                    work = None
                elif kind in handlers:
                    work = handlers[kind](self, work)
                else:  # most have one part, and need no visit of their own
                    work = parts[work][0] if len(parts[work]) == 1 else each_part(self, work)
            if work is not None:
                waiting.append(visit)
                visit = work
        self._name_masked_tokens()

    # Steps and blocks

    def here(self) -> int:
        """The current block. Code after a jump gets one that nothing leads to."""
        place = self.place
        if place.block == DEAD:
            place.block = place.body.add_block()
        return place.block

    def emit(self, label: str, node: int, *operands: Value) -> int:
        place = self.place
        step = place.body.add_step(label, node, operands)
        place.body.blocks[place.block if place.block != DEAD else self.here()].append(step)
        return step

    def new_block(self) -> int:
        return self.place.body.add_block()

    def link(self, block: int, target: int) -> None:
        if block != DEAD:
            self.place.body.successors[block].append(target)
            self.place.entered.add(target)

    def jump(self, *targets: int) -> None:
        place = self.place
        if place.block != DEAD:
            place.body.successors[place.block] += targets
            place.entered.update(targets)
            place.block = DEAD

    def enter(self, block: int) -> None:
        """Fall into `block`. What follows is dead code if nothing has led there."""
        self.jump(block)
        if block in self.place.entered:
            self.place.block = block

    def start_closure(self, node: int, step: int) -> None:
        """A lambda may run at any later time, or never. It is taken as a branch where it is written."""
        inside, end = self.new_block(), self.new_block()
        self.jump(inside, end)
        self.place = Cursor(self.place.body, inside, end)

    def guard_by(self, condition: int) -> None:
        self.guards = (condition, *self.guards[: GUARD_DEPTH - 1])

    def statement(self, node: int | None) -> int | None:
        """Note that a statement starts here, and return it."""
        if node is not None and self.tree.kinds[node] not in self.grammar.blocks:
            self.place.body.statements.append((node, self.here()))
        return node

    def unwrap(self, node: int) -> int:
        tree = self.tree
        while tree.kinds[node] in self.grammar.wrappers and len(tree.parts[node]) == 1:
            node = tree.parts[node][0]
        return node

    def enclosing_type(self, node: int) -> str | None:
        while node >= 0 and self.tree.kinds[node] not in self.grammar.types:
            node = self.tree.parents[node]
        return None if node < 0 else _name_of(self.tree, node)

    # Variables

    def is_variable(self, node: int) -> bool:
        return self.tree.kinds[node] in self.grammar.variables

    def resolve(self, token: int) -> Hashable:
        """The variable that a token names. One that no scope declares is known by its name."""
        name = self.tree.labels[token]
        binding = self.scopes.visible.get(name)
        if binding is None:
            return name
        self.roles[token] = binding.role
        return binding.variable

    def declare(self, token: int, role: str = "local", *, again: bool = False) -> Hashable:
        """With `again`, a name that this scope already has is the same variable."""
        name, scopes = self.tree.labels[token], self.scopes
        known = scopes.visible.get(name)
        if scopes.depth and not (again and known and known.depth == scopes.depth):
            scopes.bind(name, token, role)
        return self.resolve(token)

    def parameter(self, token: int) -> None:
        self.write(token, self.declare(token, "param"), self.place.body.add_step("param", token), fresh=True)

    def read(self, token: int, variable: Hashable) -> int:
        body = self.place.body
        step = body.add_step(self.roles.get(token) or f"global {self.tree.labels[token]}", token)
        body.reads[step] = variable
        body.definitions[self.here()].append((variable, step, True, False))
        self._occur(token, variable, True)
        return step

    def write(self, token: int, variable: Hashable, step: int, *, fresh: bool = False) -> None:
        self.define(variable, step)
        self._occur(token, variable, not fresh)

    def define(self, variable: Hashable, step: int) -> None:
        self.place.body.definitions[self.here()].append((variable, step, False, True))

    def constant(self, label: str, node: int) -> int:
        body = self.place.body
        body.constants.add(step := body.add_step(label, node))
        return step

    def _occur(self, token: int, variable: Hashable, has_past: bool) -> None:
        place = self.place
        place.body.accesses[place.block].append((variable, token, has_past, True))
        self.tokens.append(token)
        self.variable_of[token] = variable
        if self.guards:
            self.guards_of[token] = self.guards
        if place.right_sides:
            for seen in place.right_sides[-ASSIGNMENT_DEPTH:]:
                seen.append(token)

    def _token(self, token: int) -> Value:
        tree, grammar = self.tree, self.grammar
        if tree.fields[token] in grammar.member_fields:
            return None
        kind, text = tree.kinds[token], tree.labels[token]
        if kind in grammar.variables:
            if grammar.functions_are_values and text in self.functions and text not in self.scopes.visible:
                self.roles[token] = "function"
                return self.constant("function", token)
            return self.read(token, self.resolve(token))
        constant_type = grammar.constants.get(kind)
        if constant_type == "number":
            constant_type = "float" if _FLOAT.match(text) else "int"
        if constant_type:
            return self.constant(constant_type if constant_type in _BY_TYPE else f"{constant_type} {text}", token)
        if kind in grammar.mistaken_variables and text in self.scopes.visible:
            return self.read(token, self.resolve(token))
        return None

    def _name_masked_tokens(self) -> None:
        """Names that the parser never saw must not survive renaming either."""
        tree = self.tree
        if tree.has_masked:
            roles = dict.fromkeys(self.functions, "function") | self.scopes.roles
            for token in tree.find({MASKED}):
                if tree.labels[token] in roles:
                    self.roles[token] = roles[tree.labels[token]]


Handler: TypeAlias = Callable[[Walk, int], Visit]


def _name_of(tree: Tree, node: int) -> str | None:
    name = tree.field(node, "name")
    return None if name is None else tree.labels[tree.last_token(name)]


def each_part(walk: Walk, node: int) -> Visit:
    """For nodes that do nothing themselves. Their value is that of their last part with one."""
    result = None
    for part in walk.tree.parts[node]:
        value = yield part
        if value is not None:
            result = value
    return result
