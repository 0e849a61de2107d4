"""For each access to a buffer, how much room the checks before it are known to leave."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from poem.analysis.engine import block_order, solve
from poem.program.places import Operand, Temporary
from poem.program.statements import Assign, Branch, Call, Load, Location, Statement, Store
from poem.tasks.scan.bounds.branches import threaded
from poem.tasks.scan.bounds.buffers import COMPARISONS, END_POINTER, Buffers, Limit
from poem.tasks.scan.bounds.forms import Forms, is_whole_number
from poem.tasks.scan.bounds.inequalities import Facts, Prover, advance, assume, assume_zero, forget
from poem.tasks.scan.bounds.linear import ZERO, Linear, names_in, term
from poem.tasks.scan.bounds.uses import (
    BACKWARDS,
    COPY_FROM,
    COPY_TO,
    PASSED,
    PASSED_WITH_SIZE,
    STRING,
    SUBTRACTION,
    Use,
    uses_of,
)
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.flow.value_types import is_unsigned

_NEGATED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_FACTS = "facts"
_JOINS_THAT_ADD, _MOST_WEAKENINGS = 2, 4
_WIDEST_READ = 4096  # of a callee, in bytes


class Region(NamedTuple):
    """What has happened to a buffer since its limit was last looked at."""

    check: Location | None = None  # None if some path has no check
    first_use: Location | None = None


class Outcome(NamedTuple):
    use: Use
    buffer: str
    limit: Limit
    room: int | None  # the bytes that are left after the use; None if nothing bounds it
    region: Region


class Proofs:
    """Attributes:
    outcomes: by statement, and by the number of the use within it.
    """

    def __init__(self, subject: Subject) -> None:
        self._subject, self.forms = subject, Forms(subject)
        self._blocks = threaded(subject.body.procedure.blocks)
        self._order = block_order(self._blocks)
        statements = [statement for number in self._order for statement in self._blocks[number].statements]
        self.buffers = Buffers(subject, self.forms, statements)
        self._firsts = {block.statements[0] for block in self._blocks if block.statements}
        self._phis = {
            operand: phi
            for phi in statements
            if isinstance(phi, Assign) and phi.operator == "phi"
            for operand in phi.operands
            if isinstance(operand, Temporary)
        }
        self._prover = Prover(self.forms.ranges)
        self._live: list[int] = []  # the temporaries of this block
        self._joins, self._weakenings = Counter[int](), Counter[object]()
        self._watched = self._watched_terms()
        self.outcomes: dict[tuple[Statement, int], Outcome] = {}

    def run(self) -> None:
        if self.buffers.relevant:
            solve(self._blocks, self._order, self)

    def _watched_terms(self) -> dict[str, set[str]]:
        """The buffers whose room a comparison with the term tells about."""
        buffers, watched = self.buffers, dict[str, set[str]]()
        for buffer, limits in buffers.limits.items():
            for name in (limit.size for limit in limits):
                watched.setdefault(name, set()).add(buffer)
        for name, buffer in buffers.sizes.items():
            watched.setdefault(name, set()).add(buffer)
        return watched

    def _facts(self, state: dict[str, Any]) -> Facts:
        """A copy, as the engine copies a state only one level deep."""
        facts = state[_FACTS] = dict(state[_FACTS]) if state else self._at_entry()
        return facts

    def _at_entry(self) -> Facts:
        facts: Facts = {}
        for form in self.buffers.at_entry:
            assume_zero(facts, form)
        return facts

    def transfer(self, state: dict[str, Any], statement: Statement) -> bool:
        forms = self.forms
        if not state:
            self._facts(state)
        if statement in self._firsts:
            self._live = []
        for number, (use, buffer) in enumerate(self._uses(statement)):
            self._measure(state, statement, number, use, buffer)
        if isinstance(statement, Store):
            self._assign(state, forms.stored_at(statement.place), forms.of(statement.value))
        elif isinstance(statement, Load | Assign | Call):
            forms.define(statement)
            if isinstance(statement, Call):
                self._call(state, statement)
            elif isinstance(statement, Assign):
                self._operate(state, statement)
            self._live.append(statement.target.number)
            if phi := self._phis.get(statement.target):
                self._assign(state, forms.fresh(phi), forms.of(statement.target))
        return True

    def _uses(self, statement: Statement) -> Iterator[tuple[Use, str]]:
        forms, buffers = self.forms, self.buffers
        for use in uses_of(statement, forms):
            if (buffer := buffers.of(pointer := forms.pointer_in(use.address) or "")) in buffers.limits:
                yield use, buffer
                offset = use.address.minus(term(pointer))
                is_back = offset.constant < 0 or any(factor < 0 for _, factor in offset.terms)
                if is_back and offset.terms and use.kind <= COPY_TO and pointer not in buffers.changed:
                    yield Use(BACKWARDS, use.address, offset), buffer
        if isinstance(statement, Assign) and statement.operator == "-" and len(statement.operands) == 2:
            size, taken = map(forms.of, statement.operands)
            names = [name for name, factor in (size or ZERO).terms if factor == 1 and name in buffers.sizes]
            if size and taken and names and is_unsigned(forms.types[names[0]]) and taken != Linear((), 1):
                yield Use(SUBTRACTION, size, taken), buffers.sizes[names[0]]

    def _measure(self, state: dict[str, Any], statement: Statement, number: int, use: Use, buffer: str) -> None:
        limits, enough = self.buffers.limits[buffer], _WIDEST_READ if use.kind == PASSED else 0
        if use.kind == SUBTRACTION:
            rooms = [self._prover.least(use.address.minus(use.size), state[_FACTS], 0)]
        elif use.kind == BACKWARDS:
            rooms = [self._prover.least(use.size, state[_FACTS], 0)]
        else:
            reach = use.address.plus(use.size)
            rooms = [self._prover.least(limit.end.minus(reach), state[_FACTS], enough) for limit in limits]
        best = max(range(len(rooms)), key=lambda one: (rooms[one] is not None, rooms[one] or 0))
        region = state.get(buffer, Region())
        region = state[buffer] = region._replace(first_use=region.first_use or statement.location)
        self.outcomes[statement, number] = Outcome(use, buffer, limits[best], rooms[best], region)

    def _call(self, state: dict[str, Any], call: Call) -> None:
        forms = self.forms
        for written in forms.given_to(call):
            self._assign(state, written, None)
        if forms.of(call.target) == (result := forms.fresh(call)):
            self._assign(state, result, None)
        if call in self.buffers.ends:
            self._assign(state, *self.buffers.ends[call])
        if call.callee in ("memchr", "memrchr"):
            for use in uses_of(call, forms):
                assume(self._facts(state), use.address.plus(use.size).minus(result).shifted(-1))
        if (count := forms.of(call.target)) and is_whole_number(call.type) and count.terms:
            for most in self._most_counted(call) if count.names[0] in self.buffers.relevant else ():
                assume(self._facts(state), most.minus(count))

    def _most_counted(self, call: Call) -> Iterator[Linear]:
        """A function that is given some bytes says how many of them it has used, and a string ends in its buffer."""
        for use, buffer in self._uses(call):
            if use.kind == STRING and use.position == 0 and use.callee.endswith(("len", "spn")):
                yield from (limit.end.minus(use.address).shifted(-1) for limit in self.buffers.limits[buffer])
            elif use.kind == PASSED_WITH_SIZE or (use.kind in (COPY_FROM, COPY_TO) and "cmp" not in use.callee):
                yield use.size

    def _operate(self, state: dict[str, Any], assign: Assign) -> None:
        forms = self.forms
        result = forms.of(assign.target)
        if not result or self.buffers.relevant.isdisjoint(result.names):
            return
        match assign.operator, [forms.of(operand) for operand in assign.operands]:
            case (("/" | ">>"), [Linear() as whole, Linear(terms=(), constant=by)]) if 0 < by < 64:
                assume(self._facts(state), whole.plus(result, -(by if assign.operator == "/" else 1 << by)))
            case "%", [_, Linear() as divisor]:
                assume(self._facts(state), divisor.minus(result).shifted(-1))
            case "&", [Linear() as whole, _]:
                assume(self._facts(state), whole.minus(result))

    def _assign(self, state: dict[str, Any], target: Linear | None, value: Linear | None) -> None:
        if target is None:
            return
        forms, (name,) = self.forms, target.names
        stale = forms.dependents.get(name, set())
        if name not in self.buffers.relevant and stale.isdisjoint(self.buffers.relevant):
            return
        facts, values = self._facts(state), forms.values
        if value and not stale.isdisjoint(value.names):  # as in `p += p[0]`
            held = forms.term(f"what {name} is given", forms.types[name] if not value.factor(name) else None)
            forget(facts, held.names)
            assume_zero(facts, held.minus(value.plus(target, -value.factor(name))))
            value = held.plus(target, value.factor(name))
        forget(facts, stale)
        amount = value.minus(target) if value and value.factor(name) == 1 else None
        if amount is not None:
            advance(facts, name, amount)
        else:
            forget(facts, (name,))
            if value and not value.factor(name):
                assume_zero(facts, target.minus(value))
        for number in self._live:
            if (form := values[number]) and not stale.isdisjoint(form.names):
                values[number] = None
            elif form and form.factor(name):
                values[number] = None if amount is None else form.replaced(name, target.minus(amount))

    def refine(self, state: dict[str, Any], branch: Branch, holds: bool) -> bool:
        if not self._subject.constants.allows(branch, holds):
            return False
        left, operator, right = self._comparison(branch.condition, holds)
        if left and right and not self.buffers.relevant.isdisjoint(names := names_in((left, right))):
            self._compare(self._facts(state), left.minus(right), operator)
            for buffer in (buffer for name in names for buffer in self._watched.get(name, ())):
                state[buffer] = Region(branch.location)
        return True

    def _comparison(self, operand: Operand | None, holds: bool) -> tuple[Linear | None, str, Linear | None]:
        made = self._subject.body.definitions.get(operand.number) if isinstance(operand, Temporary) else None
        if isinstance(made, Assign) and made.operator in ("!", "cast"):
            return self._comparison(made.operands[0], holds == (made.operator == "cast"))
        if isinstance(made, Assign) and made.operator in COMPARISONS:
            left, right = map(self.forms.of, made.operands)
            if made.operator in ("==", "!=") and right == ZERO:
                return self._comparison(made.operands[0], holds == (made.operator == "!="))
            return left, made.operator if holds else _NEGATED[made.operator], right
        form = self.forms.of(operand)
        return None if self.forms.pointer_in(form) else form, "!=" if holds else "==", ZERO

    def _compare(self, facts: Facts, difference: Linear, operator: str) -> None:
        if operator == "==":
            assume_zero(facts, difference)
        elif operator != "!=":
            assume(facts, difference.times(1 if operator[0] == ">" else -1).shifted(-(len(operator) == 1)))
        else:  # `p != end` is written where p is not beyond it
            ends = {one.size for own in self.buffers.limits.values() for one in own if one.origin == END_POINTER}
            for form in (difference, difference.times(-1)):
                is_short = any(
                    factor > 0 and (name in ends or name in self.buffers.sizes) for name, factor in form.terms
                )
                if (is_short and (len(form.terms) > 1 or not form.constant)) or self._prover.proves(form, facts):
                    assume(facts, form.shifted(-1))
                    return

    def join(self, state: dict[str, Any], other: dict[str, Any]) -> bool:
        old, before = state.get(_FACTS) or self._facts(state), dict(state)
        if old != (theirs := other[_FACTS] if other else self._at_entry()):
            self._joins[id(state)] += 1
            facts = state[_FACTS] = self._prover.joined(old, theirs, self._joins[id(state)] <= _JOINS_THAT_ADD)
            for terms in [terms for terms in facts if facts[terms] != old.get(terms, facts[terms])]:
                self._weakenings[id(state), terms] += 1
                if self._weakenings[id(state), terms] > _MOST_WEAKENINGS:
                    del facts[terms]
        for buffer in (state.keys() | other.keys()) - {_FACTS}:
            one, two = state.get(buffer, Region()), other.get(buffer, Region())
            first_use = one.first_use if one.first_use == two.first_use else None
            state[buffer] = Region(two.check and one.check, first_use)
        return state != before
