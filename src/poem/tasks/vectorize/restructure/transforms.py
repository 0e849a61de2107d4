"""New shapes for a nest. They keep each name in scope; whether they keep its results is for `proof` to say."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from poem.tasks.vectorize.restructure.nest import (
    Copy,
    Header,
    Item,
    Loop,
    Nest,
    Unprovable,
    copies_in,
    loops_in,
    names_in,
)
from poem.tasks.vectorize.restructure.polynomial import Polynomial


def interchanged(nest: Nest, passed: Collection[Header]) -> list[Item]:
    """With the outermost loop moved inside the `passed` ones, and split wherever other code stands beside them."""
    root = nest.root.header

    def sunk(body: Sequence[Item], owners: set[str], inherited: list[Copy]) -> Iterator[Item]:
        declarations = inherited + [item for item in body if isinstance(item, Copy) and _may_repeat(item)]
        defined = {name for copy in declarations if copy.statement.is_definition for name in copy.statement.declares}
        live = {key: it.name for key, it in nest.variables.items() if it.owner in owners and it.name not in defined}
        seen: set[str] = set()
        for is_passed, group in groupby(body, lambda item: isinstance(item, Loop) and item.header in passed):
            items = [item for item in group if item not in declarations]
            used = {key for copy in copies_in(items) for key in copy.statement.mentions if key in live}
            if shared := used if is_passed else used & seen:
                raise Unprovable(f"`{live[min(shared)]}` would need a value for each `{root.name}`")
            seen |= used
            if items and not is_passed:
                yield Loop(root, (*_needed(declarations, items), *items))
            for loop in (item for item in items if is_passed and isinstance(item, Loop)):
                declared = {name for copy in declarations for name in copy.statement.declares}
                if loop.header.depends_on(root) or loop.header.names & (declared | set(live.values())):
                    raise Unprovable(f"the bounds of `{loop.header.name}` change with `{root.name}`")
                yield Loop(loop.header, tuple(sunk(loop.body, owners | {loop.header.counter}, declarations)))

    return list(sunk(nest.root.body, {root.counter}, []))


def _may_repeat(copy: Copy) -> bool:
    return copy.statement.is_definition or copy.statement.is_bare


def _needed(declarations: Sequence[Copy], items: Sequence[Item]) -> list[Copy]:
    names, needed = names_in(items), list[Copy]()
    for copy in reversed(declarations):
        if copy.statement.declares & names:
            needed.insert(0, copy)
            names |= copy.statement.names
    return needed


def jammed(nest: Nest, loop: Loop, factor: int) -> list[Item]:
    """Unroll-and-jam: `factor` iterations of the loop share each of its inner loops."""
    header, shifts = loop.header, range(factor)
    own = renamed_variables(nest, loop)
    for copy in copies_in(loop.body):
        statement = copy.statement
        if any(-1 in statement.mentions.get(key, ()) for key in (header.counter, *own)):
            raise Unprovable("a macro uses one of its variables without naming it")
        if not statement.is_bare and statement.declares - {nest.variables[key].name for key in own}:
            raise Unprovable("it declares a counter together with other variables")

    def fused(body: Sequence[Item]) -> Iterator[Item]:
        run: list[Copy] = []
        for index, item in enumerate(body):
            if isinstance(item, Copy):
                run.append(item)
                continue
            yield from _copies(run, shifts)
            run = []
            if item.header.names & {nest.variables[key].name for key in own}:
                raise Unprovable(f"the bounds of `{item.header.name}` are computed within the nest")
            yield replace(item, body=tuple(fused(item.body)))
            if item.header.depends_on(header):
                yield from _tails(item, body[index + 1 :], header, shifts)
                return
        yield from _copies(run, shifts)

    return [Loop(header, tuple(fused(loop.body)), "jammed", factor), Loop(header, loop.body, "rest", factor)]


def renamed_variables(nest: Nest, loop: Loop) -> list[str]:
    """Those of which each jammed iteration needs its own."""
    statements = [copy.statement for copy in copies_in([loop]) if not copy.statement.is_bare]
    inside = {inner.header.counter for inner in loops_in([loop])}
    mentioned = {key for statement in statements for key in statement.mentions}
    declared = {name for statement in statements for name in statement.declares}
    return [
        key for key, it in nest.variables.items() if key in mentioned and (it.owner in inside or it.name in declared)
    ]


def _copies(run: Sequence[Copy], shifts: range) -> Iterator[Copy]:
    """Declarations stay in front, as C89 wants."""
    leading = next((index for index, copy in enumerate(run) if not copy.statement.declares), len(run))
    for copy in run[:leading]:
        yield from (replace(copy, shift=shift) for shift in shifts if not (shift and copy.statement.is_bare))
    for shift in shifts:
        yield from (replace(copy, shift=shift) for copy in run[leading:] if not (shift and copy.statement.is_bare))


def _tails(inner: Loop, following: Sequence[Item], outer: Header, shifts: range) -> Iterator[Item]:
    """In a triangle, each later iteration goes a little further, and finishes before the next goes on."""
    header, rest = inner.header, [item for item in (*inner.body, *following) if isinstance(item, Copy)]
    is_triangle = header.limit == outer.name and (header.last - Polynomial.of(outer.counter)).constant is not None
    is_simple = len(rest) == len(inner.body) + len(following) and not any(copy.statement.is_bare for copy in rest)
    if not (is_triangle and is_simple and header.step == outer.step == 1) or outer.counter in header.first.names:
        raise Unprovable(f"the bounds of `{header.name}` change with `{outer.name}`")
    for shift in shifts:
        copies = [replace(copy, shift=shift) for copy in rest]
        if shift:
            yield Loop(header, tuple(copies[: len(inner.body)]), "tail", shift)
        yield from copies[len(inner.body) :]
