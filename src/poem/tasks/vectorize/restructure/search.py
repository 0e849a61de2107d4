"""The shapes that should make a file's nests faster, each with its proof done and its edit ready."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from poem.tasks.vectorize.pragmas import Replacement
from poem.tasks.vectorize.restructure.checks import APART, run_time_checks
from poem.tasks.vectorize.restructure.cost import Costs
from poem.tasks.vectorize.restructure.effects import is_pure
from poem.tasks.vectorize.restructure.nest import Header, Item, Loop, Nest, Span, Unprovable, copies_in, loops_in
from poem.tasks.vectorize.restructure.printing import APART_DEFINITION, RESHAPED, edit_of
from poem.tasks.vectorize.restructure.proof import Dependences
from poem.tasks.vectorize.restructure.reading import read_nest
from poem.tasks.vectorize.restructure.reshaping import Reshaping
from poem.tasks.vectorize.restructure.syntax import Node
from poem.tasks.vectorize.restructure.text import Text
from poem.tasks.vectorize.restructure.transforms import interchanged, jammed
from poem.tasks.vectorize.restructure.variables import Variables

_FACTORS = (4, 8)
_WORTH_A_STEP = 1.2  # each further step of reshaping adds code, and must gain this much
_MAX_JAMMED_LINES = 80
_MAX_SHAPES = 16
_CHECK_CYCLES = 3


@dataclass(frozen=True)
class Target:
    vector_bytes: int = 32
    strict_aliasing: bool = True


class Search:
    """`functions` gives the definitions that have a name."""

    def __init__(
        self,
        content: bytes,
        functions: Callable[[str], Sequence[Node]],
        target: Target,
        trip_counts: Mapping[int, float],
    ) -> None:
        self._text, self._functions, self._target, self._trip_counts = Text(content), functions, target, trip_counts
        self._pure: dict[str, bool] = {}
        self.reshapings: list[Reshaping] = []  # the best of each nest first
        self.objections: dict[Span, str] = {}

    def add(self, function: Node, starts: Collection[int]) -> None:
        """Those of its nests that start at one of these offsets."""
        variables = Variables(function)
        for node in function.walk():
            has_inner = node.kind == "ForStmt" and any(it.kind == "ForStmt" for it in node.children[-1].walk())
            if not has_inner or node.first.is_macro or node.first.offset not in starts or self._is_reshaped(node):
                continue
            span = node.first.offset, node.last.offset + node.last.length
            try:
                self.reshapings += self._reshapings(read_nest(node, variables, self._text, self._is_pure), node)
            except Unprovable as objection:
                self.objections[span] = str(objection)

    def _is_reshaped(self, node: Node) -> bool:
        return any(part.first.offset in self._reshaped for part in (node, *node.ancestors()))

    @cached_property
    def _reshaped(self) -> set[int]:
        """Where the statements start that an earlier run wrote."""
        code = self._text.code
        return {len(code) - len(code[it.end() :].lstrip()) for it in RESHAPED.finditer(self._text.content)}

    def _is_pure(self, name: str) -> bool:
        if name not in self._pure:
            self._pure[name] = False  # if it calls itself
            found = self._functions(name) if name.isidentifier() else []
            self._pure[name] = bool(found) and all(is_pure(function, self._is_pure) for function in found)
        return self._pure[name]

    def _reshapings(self, nest: Nest, node: Node) -> list[Reshaping]:
        costs = Costs(nest, self._target.vector_bytes, self._trip_counts)
        cycles, objections = costs.of([nest.root]), list[str]()
        shapes = sorted(_shapes(nest, costs, objections), key=lambda shape: costs.of(shape) * _size_penalty(shape))
        if not (shapes := [shape for shape in shapes if costs.of(shape) * _WORTH_A_STEP < cycles][:_MAX_SHAPES]):
            if objections:
                raise Unprovable(objections[0])
            return []
        dependences = Dependences(nest)
        checks = run_time_checks(nest, dependences.overflows, self._target.strict_aliasing)
        span, found = (nest.root.header.span[0], nest.root.header.body[1]), []
        is_in_block = bool(node.parent and node.parent.kind == "CompoundStmt")
        for shape in shapes:
            if objection := dependences.objection(shape):
                objections.insert(0, objection)
                continue
            edit = edit_of(nest, shape, checks, self._text, is_in_block)
            speedup = cycles / (costs.of(shape) + _CHECK_CYCLES * len(checks))
            needs = APART_DEFINITION * any(APART in check for check in checks)
            found.append(Reshaping(span, Replacement(edit, needs), _description(nest, shape), speedup))
        if not found:
            raise Unprovable(objections[0])
        return found


def _shapes(nest: Nest, costs: Costs, objections: list[str]) -> Iterator[list[Item]]:
    for passed in _choices(nest.root):
        try:
            shape: list[Item] = interchanged(nest, passed) if passed else [nest.root]
            if passed:
                yield shape
            for factor in _FACTORS:
                if (
                    unrolled := _with_jams(nest, shape, costs, factor) if passed else jammed(nest, nest.root, factor)
                ) != shape:
                    yield from [unrolled] * _is_short(unrolled)
        except Unprovable as objection:
            objections.append(str(objection))


def _choices(loop: Loop) -> list[frozenset[Header]]:
    """The sets of inner loops that a loop can move into. It goes all the way in, or not at all."""

    def deepest(inner: Loop) -> list[frozenset[Header]]:
        return [choice | {inner.header} for choice in _choices(inner) if choice or not inner.inner]

    each = [[frozenset[Header](), *deepest(inner)] for inner in loop.inner]
    return [frozenset[Header]().union(*choice) for choice in product(*each)][:_MAX_SHAPES]


def _with_jams(nest: Nest, items: Sequence[Item], costs: Costs, factor: int) -> list[Item]:
    """Each loop just outside the innermost ones is jammed, where that should pay."""
    result: list[Item] = []
    for item in items:
        options = [[item]]
        if isinstance(item, Loop) and any(inner.inner for inner in item.inner):
            options = [[replace(item, body=tuple(_with_jams(nest, item.body, costs, factor)))]]
        elif isinstance(item, Loop) and item.inner:
            with suppress(Unprovable):
                unrolled = jammed(nest, item, factor)
                options += [unrolled] * (costs.of(unrolled) * _WORTH_A_STEP < costs.of([item]))
        result += options[-1]
    return result


def _is_short(shape: Sequence[Item]) -> bool:
    return len(list(copies_in(shape))) <= _MAX_JAMMED_LINES


def _size_penalty(shape: Sequence[Item]) -> float:
    factor = max((loop.amount for loop in loops_in(shape) if loop.role == "jammed"), default=0)
    return _WORTH_A_STEP ** (_FACTORS.index(factor) + 1) if factor else 1


def _description(nest: Nest, shape: Sequence[Item]) -> str:
    root, loops, steps = nest.root.header, list(loops_in(shape)), []
    if sum(loop.header is root and loop.role != "rest" for loop in loops_in(_without_rests(shape))) > 1:
        steps.append(f"`{root.name}` split")
    if passed := [it.header.name for it in loops if any(inner.header is root for inner in loops_in(it.body))]:
        steps.append(f"`{root.name}` interchanged with {' and '.join(f'`{name}`' for name in dict.fromkeys(passed))}")
    steps += [f"`{it.header.name}` unrolled and jammed by {it.amount}" for it in loops if it.role == "jammed"]
    return ", ".join(dict.fromkeys(steps))


def _without_rests(items: Sequence[Item]) -> list[Item]:
    kept = (item for item in items if not (isinstance(item, Loop) and item.role == "rest"))
    return [replace(item, body=tuple(_without_rests(item.body))) if isinstance(item, Loop) else item for item in kept]
