"""Choosing a Swift function by the labels of a call's arguments, and then by their types."""

from collections.abc import Sequence
from typing import NamedTuple

from poem.program.places import Operand
from poem.program.swift.declarations import Parameter
from poem.program.swift.module import Function, Module, name_of
from poem.program.types import Named, Signature, Type

TRAILING = ""  # the label of the first trailing closure


class Argument(NamedTuple):
    step: int | None
    value: Operand
    type: Type | None
    label: str = "_"


class Invocation(NamedTuple):
    function: Function
    arguments: Sequence[Sequence[Argument]]  # for each parameter: none if it has its default, several if variadic
    parameters: Sequence[Type | None]
    result: Type | None


def choose(
    module: Module, candidates: Sequence[Function], receiver: Type | None, arguments: Sequence[Argument]
) -> Invocation | None:
    """Among equals, the one with fewest defaults wins, and then the first."""
    fitting = []
    for function in candidates:
        parameters = function.declaration.parameters
        if (matched := _matched(parameters, arguments)) is not None:
            bindings = module.bindings(receiver) | module.generic_bindings(function.declaration, function.owner)
            for parameter, given in zip(parameters, matched, strict=True):
                if isinstance(parameter.type, Named) and parameter.type.name in function.declaration.generics:
                    bindings[parameter.type.name] = (given[0].type if given else None) or bindings[parameter.type.name]
            wanted = [module.resolve(parameter.type, function.owner, bindings) for parameter in parameters]
            result = module.resolve(function.declaration.result, function.owner, bindings)
            fitting.append(Invocation(function, matched, wanted, result))
    return max(fitting, key=lambda invocation: _score(module, invocation), default=None)


def _matched(parameters: Sequence[Parameter], arguments: Sequence[Argument]) -> list[list[Argument]] | None:
    matched, rest = [], list(reversed(arguments))
    for position, parameter in enumerate(parameters):
        given = []
        if rest and (rest[-1].label == parameter.label or _takes_trailing(parameters[position:], rest)):
            given.append(rest.pop())
            while parameter.is_variadic and rest and rest[-1].label == "_":
                given.append(rest.pop())
        elif not (parameter.has_default or parameter.is_variadic):
            return None
        matched.append(given)
    return None if rest else matched


def _takes_trailing(parameters: Sequence[Parameter], rest: Sequence[Argument]) -> bool:
    """A parameter with a default is passed over if it is no function, or if a later one needs the closure."""
    if rest[-1].label != TRAILING:
        return False
    required = sum(not (later.has_default or later.is_variadic) for later in parameters[1:])
    may_be_function = isinstance(parameters[0].type, Signature) or len(parameters) == 1
    return not (parameters[0].has_default or parameters[0].is_variadic) or (may_be_function and required < len(rest))


def _score(module: Module, invocation: Invocation) -> tuple[int, int]:
    agreement = 0
    for given, wanted in zip(invocation.arguments, map(name_of, invocation.parameters), strict=True):
        if given and wanted and (name := name_of(given[0].type)):
            agreement += 2 if name == wanted else 1 if wanted in module.lineage(name) else -2
    return agreement, -sum(not given for given in invocation.arguments)
