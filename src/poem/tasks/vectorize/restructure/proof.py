"""Whether a new shape keeps the order of any two statements that touch the same memory.

Different bases are taken to lie apart here. `checks` sees to that.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import islpy as isl

from poem.tasks.vectorize.restructure.dimensions import delinearize
from poem.tasks.vectorize.restructure.nest import Access, Copy, Item, Loop, Nest, Statement
from poem.tasks.vectorize.restructure.polynomial import Polynomial
from poem.tasks.vectorize.restructure.sets import all_of, counters_of, parameters_where, relation, within

_COUNTER = re.compile(r"\bc\d+\b")
Use = tuple[Statement, Access]
Path = list[tuple[int, Loop]]  # each with its place among its siblings
Subscripts = tuple[Polynomial, ...] | None


class Dependences:
    def __init__(self, nest: Nest) -> None:
        self._counters = set(counters_of(nest.headers))
        acting = [statement for statement in nest.statements if not (statement.is_definition or statement.is_bare)]
        self._names = {
            statement: f"S{index}[{', '.join(counters_of(statement.loops))}]" for index, statement in enumerate(acting)
        }
        self._depth = max((len(statement.loops) for statement in acting), default=0)
        self.overflows: list[isl.Set] = []  # parameters with which the rows of a flat array run into each other
        uses: dict[str, dict[Use, None]] = defaultdict(dict)
        for statement in acting:
            for access in statement.accesses:
                uses[access.base.key][statement, access] = None
        schedule = relation(self._pieces([nest.root], []))
        self._instances, before = schedule.domain(), schedule.lex_lt_union_map(schedule)
        self._by_base = {
            next(iter(found))[1].base: self._conflicts(list(found)).intersect(before).coalesce()
            for found in uses.values()
            if any(access.is_write for _, access in found)
        }

    def objection(self, shape: Sequence[Item]) -> str | None:
        """Jamming reorders only within a group of iterations. So first the shape is proved without it, and then
        each jammed loop for any one group, wherever that starts."""
        schedules = [(relation(self._pieces(shape, [])), 0)]
        for path in _paths_to_jams(shape, []):
            schedules.append((relation(self._pieces(path[-1][1].body, path)), 2 * len(path)))
        for schedule, shared in schedules:
            if not schedule.domain().is_subset(self._instances):
                return "its inner loops may be empty"
            backwards = _backwards(2 * self._depth + 1, shared)
            for base, dependences in self._by_base.items():
                if not dependences.apply_domain(schedule).apply_range(schedule).intersect(backwards).is_empty():
                    name = (base.text or "memory").lstrip("&")
                    return f"the order in which it reads and writes `{name}` would change"
        return None

    def _conflicts(self, uses: Sequence[Use]) -> isl.UnionMap:
        subscripts = self._subscripts(uses)
        rank = max((len(known) for known in subscripts if known is not None), default=0)
        pieces: dict[bool, list[str]] = {False: [], True: []}
        for (statement, access), known in zip(uses, subscripts, strict=True):
            element = map(str, known) if known is not None and len(known) == rank else (f"e{n}" for n in range(rank))
            pieces[access.is_write].append(
                f"{self._names[statement]} -> M[{', '.join(element)}] : {_when(statement, access)}"
            )
        reads, writes = relation(pieces[False]), relation(pieces[True])
        conflicts = writes.apply_range(reads.union(writes).reverse())
        return conflicts.union(conflicts.reverse())

    def _subscripts(self, uses: Sequence[Use]) -> list[Subscripts]:
        """Affine ones, or None for an access that may touch any element."""
        given = [access.subscripts for _, access in uses]
        affine = [
            known if known is not None and all(it.is_affine_in(self._counters) for it in known) else None
            for known in given
        ]
        flat = [known[0] for known in given if known is not None and len(known) == 1]
        if affine == given or len(flat) < len(given) or not (found := delinearize(flat, self._counters)):
            return affine
        placed = list({(_when(*use), it): (use, it) for use, it in zip(uses, found.subscripts, strict=True)}.values())
        for (level, size), (first, second) in product(enumerate(found.sizes), product(placed, placed)):
            others = {counter: Polynomial.of(f"{counter}b") for counter in self._counters}
            again = _COUNTER.sub(r"\g<0>b", _when(*second[0]))
            distance = first[1][level] - second[1][level].substituted(others)
            counters = [*self._counters, *(f"{counter}b" for counter in self._counters)]
            self.overflows.append(parameters_where([_when(*first[0]), again, f"{distance} >= {size}"], counters))
        return list(found.subscripts)

    def _pieces(self, items: Sequence[Item], around: Path) -> Iterator[str]:
        for position, item in enumerate(items):
            if isinstance(item, Loop):
                if item.role != "jammed":  # the loop for the rest has the same body, not jammed
                    yield from self._pieces(item.body, [*around, (position, item)])
            elif item.statement in self._names:
                times, constraints = _timing(around, item)
                padded = [*times, str(position), *["0"] * 2 * (self._depth - len(around))]
                yield f"{self._names[item.statement]} -> [{', '.join(padded)}] : {all_of(constraints)}"


def _when(statement: Statement, access: Access) -> str:
    return all_of([*map(within, statement.loops), *(f"{condition} >= 0" for condition in access.conditions)])


def _paths_to_jams(items: Sequence[Item], around: Path) -> Iterator[Path]:
    for position, item in enumerate(items):
        if isinstance(item, Loop):
            path = [*around, (position, item)]
            yield from [path] if item.role == "jammed" else _paths_to_jams(item.body, path)


def _backwards(length: int, shared: int) -> isl.UnionMap:
    """Pairs of times that begin alike, of which the first is not the earlier."""
    start, first, second = (
        [f"{name}{n}" for n in part]
        for name, part in zip("stu", (range(shared), *[range(shared, length)] * 2), strict=True)
    )
    pair = f"[{', '.join(start + first)}] -> [{', '.join(start + second)}]"
    return relation([f"{pair} : {', '.join(first)} >>= {', '.join(second)}"])


def _timing(around: Path, copy: Copy) -> tuple[list[str], list[str]]:
    """When the new loops run an instance of the original statement, and for which instances they do."""
    times, constraints, values = list[str](), list[str](), dict[str, Polynomial]()
    for position, loop in around:
        header, value = loop.header, Polynomial.of(loop.header.counter)
        low, high = (bound.substituted(values) for bound in header.bounds)
        if loop.role == "jammed":
            value = values[header.counter] = value - copy.shift * header.step
            constraints.append(f"{low} <= {value + (loop.amount - 1) * header.step} <= {high}")
        elif loop.role == "tail":
            low, high = high + 1, high + loop.amount
        constraints += [
            f"{low} <= {value} <= {high}",
            f"({value - header.first.substituted(values)}) mod {abs(header.step)} = 0",
        ]
        times += [str(position), str(value * (1 if header.step > 0 else -1))]
    return times, constraints
