"""What Java's and Swift's procedures have in common: a receiver, objects, and exceptions with values."""

from collections.abc import Iterable

from poem.frontend.syntax.body import Body
from poem.program.lowering.procedure import ProcedureLowering, WalkedCode
from poem.program.places import Constant, Element, Field, Operand, Place, Temporary, Variable
from poem.program.statements import ENTRY, Call, Load, Procedure, Store
from poem.program.types import Array, Type

INSTANCE_INITIALISER = "<fields>"  # gives a new object's fields their initial values
MOST_ELEMENTS = 256  # of one literal that are told apart
_THROWN = Variable("<thrown>", "local")


class MethodLowering(ProcedureLowering):
    """`enclosing` is the lowering of the procedure whose receiver a lambda shares. It must be lowered first."""

    def __init__(self, code: WalkedCode, body: Body, enclosing: "MethodLowering | None") -> None:
        super().__init__(code, body)
        self.enclosing = enclosing
        self._receiver: Load | None = None
        self._shared: Place | None = None
        self._named: dict[Variable, Type | None] = {}

    def procedure(self, name: str, *, is_initialiser: bool) -> Procedure:
        procedure = super().procedure(name, is_initialiser=is_initialiser)
        self._named.update(procedure.variables)
        procedure.variables = self._named
        return procedure

    def named(self, variable: Variable, type_: Type | None) -> Place:
        """The place of a variable that no token declares."""
        self._named[variable] = type_
        return Place(variable, (), type_)

    def implicit_parameter(self, step: int, name: str, type_: Type | None) -> Place:
        parameter = Variable(name, "parameter", len(self.parameters))
        self.parameters[parameter] = self.location(step)
        return self.named(parameter, type_)

    def take_receiver(self, step: int, name: str, type_: Type | None) -> None:
        """It cannot change, so it is loaded only once."""
        self._load_receiver(self.implicit_parameter(step, name, type_))

    def receiver(self) -> Temporary | None:
        if not self._receiver and self.enclosing and (shared := self.enclosing.shared_receiver()):
            assert isinstance(shared.base, Variable)
            self._load_receiver(self.named(shared.base, shared.type))
        return self._receiver.target if self._receiver else None

    def shared_receiver(self) -> Place | None:
        """A global, as for any variable that a lambda captures."""
        if self.enclosing:
            return self.enclosing.shared_receiver()
        if (load := self._receiver) and not self._shared:
            assert isinstance(load.place.base, Variable)
            name = f"{self.code.symbols[self.body]}.{load.place.base.name}"
            self._shared = self.named(Variable(name, "global"), load.place.type)
            self.blocks[ENTRY].statements.insert(1, Store(load.location, self._shared, load.target))
        return self._shared

    def _load_receiver(self, place: Place) -> None:
        self._receiver = Load(self.location(0), self.temporary(), place)
        self.blocks[ENTRY].statements.insert(0, self._receiver)

    def fetch(self, step: int, place: Place) -> Temporary:
        """A load that is not the step's own value."""
        self.statements.append(Load(self.location(step), target := self.temporary(), place))
        return target

    def part(self, step: int, owner: Operand | None, part: Field | Element, type_: Type | None) -> Place:
        if not isinstance(owner, Temporary):
            owner = self.assign(step, "copy", owner) if owner else self.assign(step, "unknown")
        return Place(owner, (part,), type_)

    def new_array(self, step: int, elements: Iterable[tuple[int | None, Operand]], type_: Type | None) -> Temporary:
        """Each element is its step and its value."""
        listed = list(elements)
        array = self.assign(step, "new", *(value for _, value in listed[MOST_ELEMENTS:]), type_=type_)
        for index, (source, value) in enumerate(listed[:MOST_ELEMENTS]):
            place = Place(array, (Element(Constant(index)),), type_.element if isinstance(type_, Array) else None)
            self.statements.append(Store(self.location(step if source is None else source), place, value))
        return array

    def doubt_recursion(self, call: Call) -> None:
        """For a callee that was guessed among overloads. A wrong guess must not make the caller seem endless."""
        if call.callee == self.code.symbols[self.body].partition("#")[0]:
            call.is_virtual = True

    def on_throw(self, step: int, _: str) -> None:
        self.statements.append(
            Store(self.location(step), self.named(_THROWN, None), self.value(self.operands[step][0]))
        )

    def on_catch(self, step: int, _: str) -> Operand:
        """What this procedure threw, or what a callee did."""
        return self.assign(step, "unknown", self.fetch(step, self.named(_THROWN, None)))
