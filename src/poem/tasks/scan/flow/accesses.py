"""Loads and stores of variables, fields and globals."""

from collections.abc import Hashable

from poem.program.places import Element, FunctionValue, Place, Variable
from poem.program.statements import Store
from poem.program.types import Array, Named, Type
from poem.tasks.scan.engine.survey import fact_key
from poem.tasks.scan.flow import declarations
from poem.tasks.scan.flow.arithmetic import check_indexes
from poem.tasks.scan.flow.frame import Capacity, Frame, key_of
from poem.tasks.scan.flow.graph import GLOBAL, PICK
from poem.tasks.scan.flow.heap import Value
from poem.tasks.scan.flow.invocation import Argument
from poem.tasks.scan.flow.library_calls import call_library
from poem.tasks.scan.flow.value_types import is_number, marks_of
from poem.tasks.scan.library.lookup import NO_RULES

THROWN = "<thrown>"


class Known(tuple[Hashable, ...]):
    """The key of a getter's result. It holds only while every path has made the call, and nothing has been written."""

    __slots__ = ()


def is_aggregate(frame: Frame, type_: Type | None) -> bool:
    return frame.language == "c" and isinstance(type_, Array | Named)


class Accesses:
    """Attributes:
    globals: the object of each that the procedure names.
    """

    def __init__(self, frame: Frame) -> None:
        self._frame, self._heap = frame, frame.heap
        self.globals: dict[str, int] = {}

    def load(self, place: Place) -> Value:
        frame, base = self._frame, self._frame.base(place)
        check_indexes(frame, place, base)
        symbol = declarations.field_symbol(place)
        is_property = symbol and place.path and frame.language == "swift"
        sources = declarations.field_rules(frame, place).sources
        if (
            symbol
            and is_property
            and not sources
            and (rules := frame.context.rules("function", symbol)) is not NO_RULES
        ):
            receiver = frame.part(base, frame.steps(place, base)[:-1])
            return call_library(frame, symbol, [Argument(None, receiver, None)], True, place.type, rules)[0]
        value = frame.part(base, frame.steps(place, base), place.type)
        if frame.draws_weakly and value and place.path and isinstance(last := place.path[-1], Element):
            self._heap.connect(frame.value(last.index), min(value), PICK)
        if not symbol:
            return value
        if isinstance(text := frame.context.fact(fact_key(place, frame.language) or ""), str):
            for node in value:
                self._heap.set_text(node, text)
        elif place.path:
            frame.descriptions |= dict.fromkeys(value, symbol)
        if sources:
            key = Known((symbol, *self._heap.objects(base)))
            if key not in self._heap.state:
                made = (frame.source(one.kind, one.what or f"`{symbol}`", place.type) for one in sources)
                self._heap.state[key] = frozenset(made)
            return self._heap.state[key] | value
        return value

    def store(self, store: Store) -> None:
        frame, heap, place = self._frame, self._heap, store.place
        if isinstance(place.base, Variable) and place.base.name == THROWN:
            return
        value, base = frame.value(store.value), frame.base(place)
        check_indexes(frame, place, base)
        if value:
            declarations.check_store(frame, place, store.value, value)
        if isinstance(store.value, FunctionValue):
            self.share_captured()
        path, name = frame.steps(place, base), frame.place_name(place)
        is_copied = is_number(place.type) or is_aggregate(frame, place.type)
        if isinstance(place.base, Variable) and not place.path:
            self._assign(key_of(place.base), name, value, is_copied, place.type)
            return
        frame.forget_zeros(base)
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
        self.forget(base)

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

    def forget(self, value: Value) -> None:
        if known := [key for key in self._heap.state if type(key) is Known]:
            owners = set(self._heap.objects(value))
            for key in known:
                if not owners.isdisjoint(key):
                    del self._heap.state[key]

    def export(self, captured: bool = False) -> list[int]:
        """Other procedures see what this one has written to globals."""
        heap, exported = self._heap, []
        for name, cell in self.globals.items():
            if name.startswith(self._frame.body.procedure.symbol + ".") == captured or self._frame.language == "c":
                if cell in heap.last_write:
                    heap.connect(heap.state[name] - {cell}, cell, GLOBAL, name)
                exported.append(cell)
        return exported

    def share_captured(self) -> None:
        """A lambda sees the variables that it captures as they are when it is made, and may write them."""
        if self._frame.language != "c":
            for cell in self.export(captured=True):
                for node in self._heap.renew(cell):
                    self._heap.connect((cell,), node)
