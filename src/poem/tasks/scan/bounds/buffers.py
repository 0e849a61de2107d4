"""Which pointers of a procedure point into one buffer, and where that ends.

C does not say, so it is read off the code: a size beside the pointer, an end that it is compared with, an allocation.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from poem.program.places import Field, Place
from poem.program.statements import Assign, Call, Load, Statement, Store
from poem.program.types import Array, Pointer
from poem.tasks.scan.bounds.forms import Forms, is_bytes, is_whole_number, shown, unit_of
from poem.tasks.scan.bounds.linear import Linear, names_in, term
from poem.tasks.scan.bounds.uses import PASSED, SUBTRACTION, Use, uses_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.flow.value_types import size_of

ORIGINS = PARAMETERS, FIELDS, RESULTS, END_POINTER, ALLOCATION, ARRAY = range(6)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_SIZE = re.compile(r"(?i)len|size|sz|bytes|count|cnt|avail|left|remain|^n$|^l$|^cb")
_PLAIN_SIZE = re.compile(r"(?i)_?(len|length|size|sz|n?bytes|avail|left|remain(ing)?)")
_END = re.compile(r"(?i)(end|limit|stop|eof|max)(_?(p|ptr))?$|(^|[_>.])end_")
_ALLOCATES = re.compile(r"(?i)alloc[a0]?$")


class Limit(NamedTuple):
    origin: int
    end: Linear
    size: str  # what the code calls it


class Buffers:
    """Attributes:
    limits: by buffer, which goes by the name of one of its pointers. An access is safe if it stays below any.
    at_entry: the forms that are 0 when the procedure starts.
    ends: for a call that gives a buffer, the term for its end and that term's value.
    sized: the positions of the parameters that are followed by their size.
    sizes: the buffer of each term that holds what is left of one.
    relevant: the terms that bear on an access.
    """

    def __init__(self, subject: Subject, forms: Forms, statements: Sequence[Statement]) -> None:
        self._subject, self._forms = subject, forms
        self._parents: dict[str, str] = {}
        self._found: list[tuple[str, Limit]] = []
        self._links: list[set[str]] = []
        self._copies: list[tuple[str, Linear]] = []
        self._compared: list[tuple[str, str]] = []
        self._results: set[str] = set()  # what callees write, such as where `strtol` stopped
        self.at_entry: list[Linear] = []
        self.ends: dict[Call, tuple[Linear, Linear]] = {}
        self.sized: set[int] = set()
        self.changed: set[str] = set()
        self.uses: list[Use] = []
        self.parameters = [
            forms.stored_at(Place(one, (), subject.body.procedure.variables.get(one))) or Linear()
            for one in subject.body.procedure.parameters
        ]
        self._read(statements)
        self._find_sizes()
        self._find_ends()
        self.limits: dict[str, list[Limit]] = defaultdict(list)
        for pointer, limit in dict.fromkeys(self._found):
            self.limits[self.of(pointer)].append(limit)
        self.limits = dict(self.limits)
        self.sizes = {
            one.size: buffer for buffer, own in self.limits.items() for one in own if one.origin < END_POINTER
        }
        for name, value in self._copies * 2:
            if not forms.parsed.isdisjoint(value.names):
                forms.parsed.add(name)
            for size in (one for one, factor in value.terms if factor == 1 and one in self.sizes):
                if not forms.pointer_in(value):
                    self.sizes.setdefault(name, self.sizes[size])
        self.relevant = self._relevant()

    def of(self, pointer: str) -> str:
        while pointer in self._parents:
            pointer = self._parents[pointer]
        return pointer

    def _read(self, statements: Sequence[Statement]) -> None:
        forms = self._forms
        for statement in statements:
            self.uses += uses_of(statement, forms)
            if isinstance(statement, Store):
                self._note_copy(forms.stored_at(statement.place), forms.of(statement.value))
            elif isinstance(statement, Load | Assign | Call):
                forms.define(statement)
            if isinstance(statement, Assign):
                self._note_operation(statement)
            elif isinstance(statement, Call):
                self._note_call(statement)

    def _note_copy(self, target: Linear | None, value: Linear | None) -> None:
        if target:
            self.changed.update(target.names)
        if target and value:
            self._links.append(names_in((target, value)))
            self._copies.append((target.names[0], value))
            one, other = self._forms.pointer_in(target), self._forms.pointer_in(value)
            if one and other and self.of(one) != self.of(other):
                self._parents[self.of(one)] = self.of(other)

    def _note_operation(self, assign: Assign) -> None:
        forms = self._forms
        operands = [forms.of(operand) for operand in assign.operands]
        if assign.operator == "phi":
            for operand in operands:
                self._note_copy(forms.of(assign.target), operand)
        elif assign.operator in ("/", ">>"):
            self._links.append(names_in([*operands, forms.of(assign.target)]))
        if assign.operator in (*COMPARISONS, "-") and len(operands) == 2 and operands[0] and operands[1]:
            self._links += [names_in(operands)] if assign.operator != "-" else []
            if (one := forms.pointer_in(operands[0])) and (other := forms.pointer_in(operands[1])) and one != other:
                self._compared += [(one, other), (other, one)] if assign.operator != "-" else [(other, one)]

    def _note_call(self, call: Call) -> None:
        forms = self._forms
        for name in names_in(forms.given_to(call)):
            self.changed.add(name)
            self._results.add(name)
            if is_whole_number(forms.types[name]):
                forms.parsed.add(name)
        for pointer, size in pairwise(forms.given_to(call)):
            if pointer and size and self._are_pair(start := pointer.names[0], size.names[0]):
                end = forms.term(f"end of {start}", Pointer(None))
                self.ends[call] = end, pointer.plus(size)
                self._links.append(names_in((end, pointer, size)))
                self._found.append((start, Limit(RESULTS, end, size.names[0])))
        name = call.callee if isinstance(call.callee, str) else ""
        if name in ("memchr", "memrchr") and call.arguments:
            self._note_copy(forms.fresh(call), forms.of(call.arguments[0]))
        sizes = [forms.of(one) for one in call.arguments if not isinstance(forms.type_of(one), Pointer)]
        if _ALLOCATES.search(name) and isinstance(call.type, Pointer) and is_bytes(call.type):
            match sizes:
                case [size] | [Linear(terms=(), constant=1), size] | [size, Linear(terms=(), constant=1)] if size:
                    base, end = forms.fresh(call), forms.term(f"end#{call.target.number}", call.type)
                    self.ends[call] = end, base.plus(size)
                    self._links.append(names_in((end, base, size)))
                    self._found.append((base.names[0], Limit(ALLOCATION, end, "the size that was allocated")))

    def _are_pair(self, pointer: str, size: str) -> bool:
        types = self._forms.types
        return is_bytes(types[pointer]) and is_whole_number(types[size]) and bool(_SIZE.search(shown(size)))

    def _find_sizes(self) -> None:
        forms = self._forms
        for position, (pointer, size) in enumerate(pairwise(self.parameters)):
            start, name = pointer.names[0], size.names[0]
            if self._are_pair(start, name):
                end = forms.term(f"end of {start}", Pointer(None))
                self.sized.add(position)
                self.at_entry.append(pointer.plus(size).minus(end))
                self._links.append(names_in(self.at_entry[-1:]))
                self._found.append((start, Limit(PARAMETERS, end, name)))
        for name, place in list(forms.places.items()):
            if isinstance(array := place.type, Array) and (array.length or 0) > 1:  # [1] may be a flexible member
                room = size_of(array) or (array.length or 0) * unit_of(array.element)
                self._found.append((name, Limit(ARRAY, term(name).shifted(room), f"its {array.length} elements")))
            elif is_bytes(place.type) and place.path and isinstance(field := place.path[-1], Field):
                for sibling in self._sizes_beside(name, field):
                    self._found.append((name, Limit(FIELDS, term(name).plus(sibling), sibling.names[0])))

    def _sizes_beside(self, pointer: str, field: Field) -> Iterator[Linear]:
        record = self._subject.context.unit.records.get(field.record)
        names = list(record.fields) if record and field.name in record.fields else []
        for number, name in enumerate(names):
            is_named = name.lower().startswith(field.name.lower()) and _SIZE.search(name[len(field.name) :])
            is_beside = abs(number - names.index(field.name)) == 1 and _PLAIN_SIZE.fullmatch(name)
            if record and (is_named or is_beside) and is_whole_number(record.fields[name]):
                owners = [owner for owner, dependents in self._forms.dependents.items() if pointer in dependents]
                yield self._forms.term(pointer.removesuffix(field.name) + name, record.fields[name], owners)

    def _find_ends(self) -> None:
        forms = self._forms
        read = {forms.pointer_in(use.address) for use in self.uses if use.kind != PASSED and not use.size.terms}
        moved = {name for name, value in self._copies if value.factor(name)}
        neighbours = [(one.names[0], other.names[0]) for one, other in pairwise(self.parameters)]
        for pointer, end in (*self._compared, *neighbours):
            is_still = (pointer, end) in self._compared and end not in read | moved and pointer in read
            is_end = _END.search(shown(end)) and not _END.search(shown(pointer))
            fits = (
                is_bytes(forms.types[pointer]) and is_bytes(forms.types[end]) and isinstance(forms.types[end], Pointer)
            )
            if fits and end not in self._results and (is_end or (is_still and (end, pointer) in self._compared)):
                self._found.append((pointer, Limit(END_POINTER, term(end), end)))

    def _relevant(self) -> set[str]:
        uses = [use for use in self.uses if self.of(self._forms.pointer_in(use.address) or "") in self.limits]
        found = names_in(form for use in uses if use.kind != SUBTRACTION for form in (use.address, use.size))
        found |= names_in(limit.end for limits in self.limits.values() for limit in limits) if uses else set()
        return _closure(found, self._links)


def _closure(start: set[str], links: Iterable[set[str]]) -> set[str]:
    neighbours = defaultdict[str, list[str]](list)
    for link in links:
        for name in link:
            neighbours[name] += link
    pending = list(start)
    while pending:
        new = set(neighbours[pending.pop()]) - start
        start |= new
        pending += new
    return start
