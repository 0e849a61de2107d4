"""The sources and sinks that are no calls: parameters, fields, variables and results."""

from collections.abc import Iterable, Sequence
from functools import cache

from poem.program.places import Field, Operand, Place, Variable
from poem.program.types import Array, Named, Type
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.graph import SinkSite
from poem.tasks.scan.flow.heap import Value
from poem.tasks.scan.flow.presumed import CALLER, is_callers_input
from poem.tasks.scan.library.entries import Sink, Source
from poem.tasks.scan.library.lookup import NO_RULES, Library, Rules, simple_name

_RECEIVERS = ("this", "self", "<function>")


def receiver_count(parameters: Sequence[Variable]) -> int:
    return int(bool(parameters) and parameters[0].name in _RECEIVERS)


def parameter_sources(frame: Frame, number: int) -> list[Source]:
    procedure, rules = frame.body.procedure, frame.context.rules
    position = number - receiver_count(procedure.parameters)
    if position < 0:
        return []
    type_ = procedure.variables.get(procedure.parameters[number])
    named = [
        source
        for source in rules("parameter_of", procedure.symbol).sources
        for value in source.value
        if value.base == position
        or (value.onwards and isinstance(value.base, int) and value.base < position)
        or (value.base == "last" and number == len(procedure.parameters) - 1)
    ]
    own = [one for name in procedure.parameter_annotations.get(number, ()) for one in rules("annotation", name).sources]
    shared = [
        source
        for name in procedure.annotations
        for source in rules("annotation", name).sources
        if not source.type or _has_type(frame, type_, source.type)
    ]
    if not (found := named or own or shared) and is_callers_input(procedure, number, frame.language):
        return [Source.model_construct(kind=CALLER, what=f"a parameter of the public `{procedure.name}`")]
    return found


def _has_type(frame: Frame, type_: Type | None, names: Iterable[str]) -> bool:
    type_ = type_.element if isinstance(type_, Array) else type_
    own = frame.context.ancestors(type_.name) if isinstance(type_, Named) else [getattr(type_, "name", "")]
    return not set(map(simple_name, own)).isdisjoint(map(simple_name, names))


def field_symbol(place: Place) -> str | None:
    if place.path:
        last = place.path[-1]
        return f"{last.record or '?'}.{last.name}" if isinstance(last, Field) else None
    return place.base.name if isinstance(place.base, Variable) and place.base.storage == "global" else None


def field_rules(frame: Frame, place: Place) -> Rules:
    symbol = field_symbol(place)
    return frame.context.rules("field", symbol.removeprefix("struct ")) if symbol else NO_RULES


def check_store(frame: Frame, place: Place, operand: Operand | None, value: Value) -> None:
    name = frame.place_name(place)
    sinks = [*field_rules(frame, place).sinks, *_sinks_named(frame.context.library, name)]
    _add_sinks(frame, sinks, name, operand, value)


def check_result(frame: Frame, operand: Operand | None, value: Value) -> None:
    procedure = frame.body.procedure
    annotated = [sink for name in procedure.annotations for sink in frame.context.rules("annotation", name).sinks]
    name = simple_name(procedure.name.rpartition("::")[2])
    _add_sinks(frame, [*annotated, *_sinks_named(frame.context.library, name)], name, operand, value)


def _add_sinks(frame: Frame, sinks: Iterable[Sink], subject: str, operand: Operand | None, value: Value) -> None:
    for sink in sinks:
        text = frame.describe(operand, value)
        if all(one.search(text) for one in sink.when.values()) and not any(
            one.search(text) for one in sink.unless.values()
        ):
            matches = sink.matches.pattern if sink.matches else None
            site = SinkSite(sink.cwe, sink.source, sink.confidence, sink.what, subject, None, matches)
            frame.sink(value, site, frame.name(operand))


@cache
def _sinks_named(library: Library, name: str) -> list[Sink]:
    return [sink for sink in _variable_sinks(library) if sink.variable and sink.variable.search(name)]


@cache
def _variable_sinks(library: Library) -> list[Sink]:
    return [entry for entry in library.entries if isinstance(entry, Sink) and entry.variable]
