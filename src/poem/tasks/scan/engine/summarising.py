"""What the checkers make of one unit."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from poem.analysis.body import Body, Context
from poem.analysis.constants import Constants
from poem.analysis.engine import OutOfWorkError
from poem.program.places import Constant
from poem.program.program import LinkedUnit
from poem.program.statements import Assign, Call, Load, Procedure
from poem.program.storage import pack, reducers_of, unpack
from poem.tasks.scan.engine.checker import Checker, Subject, UnitContext
from poem.tasks.scan.engine.registry import CHECKERS, checkers_for
from poem.tasks.scan.engine.survey import Fact, Survey, fact_key, survey
from poem.tasks.scan.findings import Finding, Gap, Step
from poem.tasks.scan.library.assertions import branch_on_assertions
from poem.tasks.scan.library.entries import Entry
from poem.tasks.scan.library.lookup import Library
from poem.tasks.scan.library.receivers import resolve_receivers


class UnitSummaries(NamedTuple):
    assumed: Mapping[str, Fact]
    summaries: Mapping[str, Mapping[str, Any]]  # by checker, and then by symbol
    gaps: Sequence[Gap]


class Setting(NamedTuple):
    entries: Mapping[str, Sequence[Entry]]  # by language
    facts: Mapping[str, Fact]
    least_score: float


_STORED = [Survey, UnitSummaries, Finding, Gap, Step, *(kind for checker in CHECKERS for kind in checker.classes)]
_CLASSES = {(kind.__module__, kind.__name__): kind for kind in _STORED}
_REDUCERS = reducers_of(_STORED)


def unpacked(stored: bytes) -> Any:
    return unpack(stored, _CLASSES)


class Summariser:
    """It answers a unit with its survey until it has been given the setting, and then with its summaries."""

    def __init__(self) -> None:
        self._libraries: dict[str, Library] = {}
        self._setting: Setting | None = None

    def answer(self, request: LinkedUnit | Setting) -> bytes:
        if isinstance(request, Setting):
            self._libraries = {language: Library(entries) for language, entries in request.entries.items()}
            self._setting = request
            return b""
        unit = request.load()
        if self._setting is None:
            return pack(survey(unit), _REDUCERS)
        context = UnitContext(unit, self._libraries[unit.language], self._setting.facts)
        return pack(summaries_of(context, checkers_for([unit.language], self._setting.least_score)), _REDUCERS)


def summaries_of(context: UnitContext, checkers: Sequence[Checker]) -> UnitSummaries:
    unit, gaps = context.unit, []
    summaries: dict[str, dict[str, Any]] = {checker.name: {} for checker in checkers}
    resolve_receivers(unit, context.rules)
    _name_lambdas(unit.procedures)
    for procedure in unit.procedures:
        if unit.language == "java":
            branch_on_assertions(procedure)
        _fold_constants(procedure, context)
        body = Body(procedure, Context())
        try:
            subject = Subject(context, body, Constants(body, {}))
        except OutOfWorkError:
            gaps.append(Gap(unit.path, procedure.name, "it is too large to analyse"))
            continue
        for checker in checkers:
            try:
                if (summary := checker.summarise(subject)) is not None:
                    summaries[checker.name][procedure.symbol] = summary
            except (OutOfWorkError, RecursionError):
                gaps.append(Gap(unit.path, procedure.name, f"it is too large for the analysis of {checker.name}"))
    return UnitSummaries(context.assumed, summaries, gaps)


def _name_lambdas(procedures: Sequence[Procedure]) -> None:
    """A report names a lambda by the function that holds it."""
    holder = None
    for procedure in sorted(procedures, key=lambda one: (one.location.start, -one.location.end)):
        if procedure.name != "<lambda>":
            holder = holder if procedure.name.startswith("<") else procedure
        elif holder and procedure.location.end <= holder.location.end:
            procedure.name = holder.name


def _fold_constants(procedure: Procedure, context: UnitContext) -> None:
    """A global that nothing changes, or a function that only returns a number, may decide a branch."""
    for block in procedure.blocks:
        for number, statement in enumerate(block.statements):
            if isinstance(statement, Load) and (key := fact_key(statement.place, context.unit.language)):
                type_ = statement.place.type
            elif isinstance(statement, Call) and len(statement.targets) == 1 and _is_plain(statement):
                key, type_ = f"result {statement.targets[0]}", statement.type
            else:
                continue
            if isinstance(value := context.fact(key), int):
                block.statements[number] = Assign(
                    statement.location, statement.target, "copy", (Constant(value),), type_
                )


def _is_plain(call: Call) -> bool:
    return isinstance(call.callee, str) and not call.is_library
