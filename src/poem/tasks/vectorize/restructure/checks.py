"""What a proof assumes and only a run can tell: that arrays lie apart, and that no index wraps around."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import islpy as isl

from poem.tasks.vectorize.restructure.nest import Access, Base, Header, Nest, Unprovable
from poem.tasks.vectorize.restructure.polynomial import Monomial, Polynomial
from poem.tasks.vectorize.restructure.sets import counters_of, parameters_where, within

APART = "ARRAYS_APART"
_MAX_CHECKS = 16
_NAMED = ("object", "local")
_NEVER = "its indices may run past the end of a row, or wrap around"
Range = tuple[Polynomial, Polynomial]
Use = tuple[Access, Sequence[Header]]


def run_time_checks(nest: Nest, overflows: Sequence[isl.Set], strict_aliasing: bool) -> list[str]:
    """C conditions, each of which may be evaluated once those before it hold. Raises Unprovable."""
    return _Checks(nest, strict_aliasing).conditions(overflows)


class _Checks:
    def __init__(self, nest: Nest, strict_aliasing: bool) -> None:
        self._nest, self._strict_aliasing = nest, strict_aliasing
        self._counters = counters_of(nest.headers)
        self._types = parameters_where(self._type_ranges())
        self._known = self._types  # with all that was checked so far
        self._found: list[str] = []
        self._uses: dict[Base, list[Use]] = defaultdict(list)
        self._evaluated = {name for header in nest.headers for name in header.first.names | header.last.names}
        for statement in nest.statements:
            for access in statement.accesses:
                self._uses[access.base].append((access, statement.loops))
                if not access.is_conditional:
                    self._evaluated.update(*(subscript.names for subscript in access.subscripts or ()))

    def conditions(self, overflows: Sequence[isl.Set]) -> list[str]:
        nest = self._nest
        bounds = {name for header in nest.headers for name in header.first.names | header.last.names}
        is_needed = any(nest.parameters[name].may_trap for name in bounds & nest.parameters.keys())
        # First that each loop runs at all, so that nothing is evaluated which the nest itself would not.
        paths = (
            statement.loops[:depth] for statement in nest.statements for depth in range(1, len(statement.loops) + 1)
        )
        for loops in dict.fromkeys(paths):
            self._require(parameters_where(map(within, loops), self._counters))
        guards = len(self._found)
        for value, loops in dict.fromkeys(nest.obligations):
            if value.is_affine_in(self._counters):
                overflows = [*overflows, parameters_where([*map(within, loops), f"{value} < 0"], self._counters)]
            else:
                is_needed = True
                self._require_sign(self._range(value, loops)[0])
        for overflow in overflows:
            is_needed |= not overflow.intersect(self._types).is_empty()
            self._require(overflow.complement())
        for first, second in combinations(self._uses, 2):
            if self._may_overlap(first, second):
                ranges = product(self._ranges(first), self._ranges(second))
                self._found += [f"{APART}({self._extent(first, a)}, {self._extent(second, b)})" for a, b in ranges]
        if any(base.text is None and self._is_written(base) for base in self._uses):
            raise Unprovable("it writes through a pointer that poem cannot follow")
        if len(self._found) > guards + _MAX_CHECKS:
            raise Unprovable("too many of its arrays may overlap; `restrict` would rule that out")
        self._refuse_if_useless()
        return list(dict.fromkeys(self._found)) if is_needed or len(self._found) > guards else []

    def _type_ranges(self) -> Iterator[str]:
        for name, parameter in self._nest.parameters.items():
            bits = 8 * parameter.type.size - (not parameter.type.is_unsigned)
            is_plain_char = parameter.type.plain == "char"
            yield f"{0 if parameter.type.is_unsigned else -(2**bits)} <= {name} < {2 ** (bits + is_plain_char)}"

    def _refuse_if_useless(self) -> None:
        values = (f"{name} = {it.value}" for name, it in self._nest.parameters.items() if it.value is not None)
        lengths = (high - low for low, high in (header.bounds for header in self._nest.headers))
        long_enough = (
            f"{length} >= 1" for length in lengths if length.names and length.names.isdisjoint(self._counters)
        )
        if self._known.intersect(parameters_where([*values, *long_enough])).is_empty():
            raise Unprovable(_NEVER)

    def _require(self, wanted: isl.Set) -> None:
        if self._known.is_subset(wanted):
            return
        if (both := self._known.intersect(wanted).coalesce()).is_empty():
            raise Unprovable(_NEVER)
        cases = [
            [self._comparison(constraint) for constraint in case.get_constraints()]
            for case in both.gist(self._known).coalesce().get_basic_sets()
        ]
        self._found += cases[0] if len(cases) == 1 else [f"(({') || ('.join(map(' && '.join, cases))}))"]
        self._known = both

    def _is_not_negative(self, value: Polynomial) -> bool:
        if self._known.is_subset(parameters_where([f"{value} >= 0"])):
            return True
        is_sum = all(factor > 0 for _, factor in value.terms) and any(len(names) > 1 for names, _ in value.terms)
        return is_sum and all(self._is_not_negative(Polynomial.of(name)) for name in value.names)

    def _require_sign(self, value: Polynomial) -> None:
        if not self._is_not_negative(value):
            self._require(parameters_where([f"{value} >= 0"]))

    def _range(self, value: Polynomial, loops: Sequence[Header]) -> Range:
        """Bounds of the value over these loops."""

        def extreme(value: Polynomial, side: int) -> Polynomial:
            for header in reversed(loops):
                slope = value.coefficient(header.counter)
                if not slope.names.isdisjoint(self._counters):
                    raise Unprovable("one of its indices multiplies two counters")
                if slope:
                    rises = slope.terms[0][1] > 0
                    self._require_sign(slope * (1 if rises else -1))
                    value = value.substituted({header.counter: header.bounds[side == rises]})
            return value

        return extreme(value, False), extreme(value, True)

    def _is_written(self, base: Base) -> bool:
        return any(access.is_write for access, _ in self._uses[base])

    def _may_overlap(self, first: Base, second: Base) -> bool:
        kinds = {first.kind, second.kind}
        if "scalar" in kinds or kinds <= set(_NAMED) or kinds == {"local", "argument"}:
            return False
        if "restrict" in kinds and "pointer" not in kinds:  # another pointer may have been made from it
            return False
        for (a, _), (b, _) in product(self._uses[first], self._uses[second]):
            classes = {a.type.alias_class, b.type.alias_class}
            if (a.is_write or b.is_write) and (not self._strict_aliasing or len(classes) == 1 or None in classes):
                return True
        return False

    def _ranges(self, base: Base) -> list[Range]:
        """Of the first subscript."""
        uses = self._uses[base]
        is_sure = not base.may_trap or not all(access.is_conditional for access, _ in uses)
        is_known = all(access.subscripts is not None for access, _ in uses)
        if base.text is None or not is_sure or not (is_known or base.length):
            what = f"`{base.text}`" if base.text else "an array of pointers, or a pointer that moves"
            raise Unprovable(f"poem cannot tell which memory it reaches through {what}")
        if base.length:
            return (
                [(Polynomial(), Polynomial.of(base.length - 1))]
                if base.length == 1 or not is_known
                else self._merged(uses)
            )
        return self._merged(uses)

    def _merged(self, uses: Sequence[Use]) -> list[Range]:
        merged: list[Range] = []
        for low, high in dict.fromkeys(self._range(it.subscripts[0], loops) for it, loops in uses if it.subscripts):
            for index, (other_low, other_high) in enumerate(merged):
                lows, highs = self._ordered(low, other_low), self._ordered(high, other_high)
                if lows and highs:
                    merged[index] = lows[0], highs[1]
                    break
            else:
                merged.append((low, high))
        return merged

    def _ordered(self, a: Polynomial, b: Polynomial) -> Range | None:
        return (a, b) if self._is_not_negative(b - a) else (b, a) if self._is_not_negative(a - b) else None

    def _extent(self, base: Base, span: Range) -> str:
        return f"{base.text}, {self._sum(span[0], 'ptrdiff_t')}, {self._sum(span[1] + 1, 'ptrdiff_t')}"

    def _comparison(self, constraint: isl.Constraint) -> str:
        """With no subtraction, and in a type that holds both sides."""
        terms = [
            (tuple(name.split("_")) if isinstance(name, str) else (), factor.to_python())
            for name, factor in constraint.get_coefficients_by_name().items()
        ]
        value, sign = Polynomial.sum(terms), "==" if constraint.is_equality() else ">="
        if sign == ">=" and ((), -1) in value.terms:
            value, sign = value + 1, ">"
        sides = [Polynomial.sum((names, n * way) for names, n in value.terms if n * way > 0) for way in (1, -1)]
        if not sides[0].names:
            sides, sign = sides[::-1], sign.replace(">", "<")
        is_mixed = len({self._nest.parameters[name].type.is_unsigned for name in value.names}) > 1
        wide = "double" if any(len(names) > 1 for names, _ in value.terms) else "long long"
        return f" {sign} ".join(self._sum(side, wide, is_mixed) for side in sides)

    def _sum(self, value: Polynomial, wide: str, always_wide: bool = False) -> str:
        parameters = self._nest.parameters
        if unsure := [name for name in value.names if parameters[name].may_trap and name not in self._evaluated]:
            raise Unprovable(f"`{parameters[unsure[0]].text}` cannot safely be evaluated before the nest")
        is_alone = len(value.terms) == 1 and len(value.terms[0][0]) == value.terms[0][1] == 1

        def term(names: Monomial, factor: int) -> str:
            text = " * ".join([*(parameters[name].text for name in names), *[str(factor)] * (factor > 1 or not names)])
            return f"({wide}){text}" if names and (always_wide or not is_alone) else text

        return value.written(term)
