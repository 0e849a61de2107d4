"""The front end's walk, recording what statements need in place of what graphs need."""

from collections.abc import Collection, Hashable, Iterable

from poem.frontend.syntax import control
from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar, Visit, Work
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Cursor, Walk


class StepWalk(Walk):
    """Reads, constants and parameters are steps of their blocks too, and each lambda has a body of its own.

    A variable is the token that declares it or, if no scope declares it, its name.
    """

    def __init__(self, tree: Tree, grammar: Grammar[Walk], never_return: Collection[str] = ()) -> None:
        super().__init__(tree, grammar, set(), never_return)
        self.written: dict[tuple[Body, int], tuple[int, Hashable]] = {}  # by step: the token and its variable
        self.shadowed: dict[int, Hashable] = {}  # what a token reads that also declares, as in `if let x`
        self.closures: dict[tuple[Body, int], Body] = {}  # by the step that makes each
        self.enclosing: dict[Body, Body] = {}
        self.captured: set[Hashable] = set()  # the variables that a body shares with one inside it
        self._homes: dict[Hashable, Body] = {}

    def start_body(self, node: int, name: str | None = None) -> Body:
        """Go on in a new body inside the current one. The caller goes back to its `place` afterwards."""
        body = Body(name, node, owner=self.place.body.owner)
        self.enclosing[body] = self.place.body
        self.bodies.append(body)
        self.place = Cursor(body)
        return body

    def start_closure(self, node: int, step: int) -> None:
        outer = self.place.body
        self.closures[outer, step] = self.start_body(node)

    def parameter(self, token: int) -> None:
        self.write(token, self.declare(token, "param"), self.emit("param", token))

    def constant(self, label: str, node: int) -> int:
        return self.emit(f"constant {label}", node)

    def read(self, token: int, variable: Hashable) -> int:
        self._meet(token, variable)
        return self.emit("read", token)

    def write(self, token: int, variable: Hashable, step: int, *, fresh: bool = False) -> None:
        if self.variable_of.get(token, variable) != variable:
            self.shadowed[token] = self.variable_of[token]
        self._meet(token, variable)
        self.written[self.place.body, step] = token, variable

    def define(self, variable: Hashable, step: int) -> None:
        """The step writes to the variable in passing, as a call does through a C++ reference."""
        body = self.place.body
        if not body.labels[step].startswith("assign") and not body.labels[step].endswith("&"):
            token = variable if isinstance(variable, int) else body.nodes[step]
            self.written[body, self.emit("overwrite", body.nodes[step], step)] = token, variable

    def _meet(self, token: int, variable: Hashable) -> None:
        self.variable_of[token] = variable
        if self._homes.setdefault(variable, self.place.body) is not self.place.body:
            self.captured.add(variable)


def member_body(walk: Walk, node: int, name: str, content: Work) -> Visit:
    """A method or an initialiser. That of a local class can use the variables around it."""
    assert isinstance(walk, StepWalk)
    outer, body = walk.place, walk.start_body(node, name)
    if not walk.scopes.depth:
        del walk.enclosing[body]
    with walk.scopes.nested():
        yield content
    control.finish(walk, node)
    walk.place = outer
    return None


def in_turn(walk: Walk, receiver: int | None, works: Iterable[Work]) -> Visit:
    """With `receiver`, a step at that node takes the receiver first."""
    if receiver is not None:
        walk.emit("receiver", receiver)
    for work in works:  # noqa: UP028 (`yield from` cannot send values into a list)
        yield work
    return None
