"""What a checker is, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from poem.analysis.body import Body
from poem.analysis.constants import Constants
from poem.frontend.job import Job
from poem.program.program import Program
from poem.program.statements import Location, Unit
from poem.support.errors import OnError
from poem.tasks.scan.engine.survey import Fact
from poem.tasks.scan.findings import Finding, Gap, Step
from poem.tasks.scan.library.lookup import Library, Rules


class UnitContext:
    """It notes which facts about the rest of the program were used, so that the cache knows when its entry is stale."""

    def __init__(self, unit: Unit, library: Library, facts: Mapping[str, Fact]) -> None:
        self.unit, self.library = unit, library
        self.assumed: dict[str, Fact] = {}
        self._facts = facts
        self._rules: dict[tuple[str, str], Rules] = {}

    def fact(self, key: str) -> Fact:
        value = self.assumed[key] = self._facts.get(key)
        return value

    def rules(self, key: str, symbol: str) -> Rules:
        """`key` is `function`, `field`, `annotation`, `parameter_of` or `release`."""
        if (key, symbol) not in self._rules:
            self._rules[key, symbol] = self.library.rules(key, symbol, self._supertypes)
        return self._rules[key, symbol]

    def ancestors(self, type_name: str) -> list[str]:
        return self.library.ancestors(type_name, self._supertypes)

    def _supertypes(self, name: str) -> Sequence[str]:
        found = self.fact(f"supertypes {name}")
        return found if isinstance(found, tuple) else ()


class Subject(NamedTuple):
    """One procedure. Its loads of globals and fields that hold a constant number are already folded."""

    context: UnitContext
    body: Body
    constants: Constants

    def step(self, location: Location, note: str) -> Step:
        return Step(self.context.unit.path, location.line, self.body.procedure.name, note, location.start, location.end)


@dataclass
class WholeProgram:
    program: Program
    jobs: Sequence[Job]  # with those of C++ files, which are not in the program
    libraries: Mapping[str, Library]  # by language
    workers: int | None
    on_error: OnError  # for what could not be analysed at all
    gaps: list[Gap]
    least_score: float = 0  # a checker need not look for findings below it


class Checker(NamedTuple):
    """`summarise` runs in a child process, and what it gives is cached, so it may know nothing of any callee's body.

    It gives None if it has nothing to say, and may raise `OutOfWorkError`. Otherwise it gives built-in values and
    instances of `classes`, which are named tuples. `judge` gets those by the procedure's symbol.
    """

    name: str
    languages: Sequence[str]
    summarise: Callable[[Subject], Any]
    judge: Callable[[Mapping[str, Any], WholeProgram], Iterable[Finding]]
    classes: Sequence[type] = ()
    highest_score: float = 1  # a scan that wants only higher ones does not run it
