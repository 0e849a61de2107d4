"""Choosing among overloads and inferring their type arguments, after section 15.12 of the language specification.

A type may not be known, so an argument fits a parameter surely, perhaps, or not at all. The surest method wins.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from poem.program.java import types
from poem.program.java.classes import Classes, Method
from poem.program.java.types import ARRAY, NULL, OBJECT, SCALARS, UNKNOWN, JavaType, substituted, upper_bound

_OF_ARRAYS = (OBJECT.name, "java.lang.Cloneable", "java.io.Serializable")


class Fit(IntEnum):
    NO = 0
    PERHAPS = 1
    SURELY = 2


class Invocation(NamedTuple):
    method: Method
    parameters: Sequence[JavaType]  # one for each argument
    result: JavaType
    is_spread: bool  # the last arguments make up an array


def choose(
    candidates: Sequence[Method], receiver: JavaType, arguments: Sequence[JavaType], given: Sequence[JavaType] = ()
) -> Invocation:
    """`given` are the type arguments, if the call has any. There must be a candidate."""
    classes = candidates[0].classes
    if len(candidates) == 1 and not candidates[0].is_variadic:
        return _invocation(candidates[0], receiver, arguments, given, is_spread=False)
    for may_box, is_spread in ((False, False), (True, False), (True, True)):
        fitting: dict[Method, tuple[int, Sequence[JavaType]]] = {}
        for method in candidates:
            if method.is_variadic if is_spread else method.arity == len(arguments):
                wanted = _parameters(method, classes.bindings(receiver, method.owner), len(arguments), is_spread)
                fits = [_fit(classes, *pair, may_box) for pair in zip(arguments, wanted, strict=False)]
                if all(fits):
                    fitting[method] = sum(fits), wanted
        if fitting:
            surest = max(score for score, _ in fitting.values())
            best = _most_specific({method: wanted for method, (score, wanted) in fitting.items() if score == surest})
            return _invocation(best, receiver, arguments, given, is_spread)
    return _invocation(candidates[0], receiver, arguments, given, candidates[0].arity != len(arguments))


def _parameters(method: Method, bindings: dict[str, JavaType], count: int, is_spread: bool) -> list[JavaType]:
    parameters = [substituted(parameter, bindings) for parameter in method.parameters]
    if is_spread and parameters:
        parameters[-1:] = [parameters[-1].element] * max(count - method.arity + 1, 1)
    return parameters


def _most_specific(methods: dict[Method, Sequence[JavaType]]) -> Method:
    best, *others = methods
    for other in others:
        ours, theirs = methods[other], methods[best]
        if _is_as_specific(best.classes, ours, theirs) and not _is_as_specific(best.classes, theirs, ours):
            best = other
    return best


def _is_as_specific(classes: Classes, ours: Sequence[JavaType], theirs: Sequence[JavaType]) -> bool:
    return all(_fit(classes, *pair, may_box=False) == Fit.SURELY for pair in zip(ours, theirs, strict=False))


def _fit(classes: Classes, given: JavaType, wanted: JavaType, may_box: bool) -> Fit:
    if given == UNKNOWN:
        return Fit.SURELY if upper_bound(wanted) == OBJECT else Fit.PERHAPS
    if (given.name in SCALARS) != (wanted.name in SCALARS):
        if not may_box:
            return Fit.NO
        if given.name == "?" and upper_bound(given) == OBJECT:
            return Fit.PERHAPS
        given = types.boxed(given) if given.name in SCALARS else types.unboxed(given)
    if wanted.name in SCALARS or given.name in SCALARS:
        return Fit.SURELY if types.widens(given, wanted) else Fit.NO
    if given.name in (types.FUNCTION, types.METHOD_REFERENCE.name):
        return _function_fit(classes, given, wanted)
    return subtype(classes, given, wanted)


def _function_fit(classes: Classes, function: JavaType, wanted: JavaType) -> Fit:
    found = classes.of(wanted)
    if not found or wanted.is_variable or wanted.name == "?":
        return Fit.PERHAPS
    method = found.functional_method
    if not method or (function.name == types.FUNCTION and method.arity != len(function.arguments) - 1):
        return Fit.NO
    result = function.arguments[-1] if function.arguments else UNKNOWN
    if result == UNKNOWN:  # an expression suits both kinds, and a method with a result is preferred
        return Fit.PERHAPS if method.result == types.VOID else Fit.SURELY
    return Fit.SURELY if (result == types.VOID) == (method.result == types.VOID) else Fit.NO


def subtype(classes: Classes, given: JavaType, wanted: JavaType) -> Fit:
    """Of two reference types. Their type arguments are not compared."""
    wanted = upper_bound(wanted)
    if given == NULL or wanted in (OBJECT, UNKNOWN):
        return Fit.SURELY
    if given.name == "?" or given.is_variable:
        fits = [subtype(classes, bound, wanted) for bound in given.arguments]
        return max([*fits, Fit.PERHAPS if given.name == "?" else Fit.NO])
    if given.name == ARRAY == wanted.name:
        if given.element.name in SCALARS or wanted.element.name in SCALARS:
            return Fit.SURELY if given.element == wanted.element else Fit.NO
        return subtype(classes, given.element, wanted.element)
    if ARRAY in (given.name, wanted.name):
        return Fit.SURELY if wanted.name in _OF_ARRAYS else Fit.NO
    found, target = classes.get(given.name), classes.get(wanted.name)
    if given.name == wanted.name or (found and wanted.name in found.ancestors):
        return Fit.SURELY
    is_open = not found or found.unknown_ancestor
    may_be_extended = not target or (target.is_library and "final" not in target.declaration.modifiers)
    return Fit.PERHAPS if is_open and may_be_extended else Fit.NO


def _invocation(
    method: Method, receiver: JavaType, arguments: Sequence[JavaType], given: Sequence[JavaType], is_spread: bool
) -> Invocation:
    classes = method.classes
    bindings = {} if method.is_static else classes.bindings(receiver, method.owner)
    free = method.variables
    if method.declaration.name == "<init>" and not receiver.arguments:  # as in `new Box<>(a)`
        free += method.owner.variables
    if free:
        inferred = {variable.name: type_ for variable, type_ in zip(method.variables, given, strict=False)}
        for pair in zip(_parameters(method, {}, len(arguments), is_spread), arguments, strict=False):
            _infer(classes, *pair, inferred)
        bindings |= {variable.name: inferred.get(variable.name) or types.unbound(variable) for variable in free}
    result = method.owner.type if method.declaration.name == "<init>" else method.result
    parameters = _parameters(method, bindings, len(arguments), is_spread)
    return Invocation(method, parameters, types.shallow(substituted(result, bindings)), is_spread)


def _infer(classes: Classes, parameter: JavaType, argument: JavaType, inferred: dict[str, JavaType]) -> None:
    """A variable takes the widest of the types that the arguments give it."""
    if not parameter.arguments or argument.name in ("?", NULL.name, types.FUNCTION, types.METHOD_REFERENCE.name):
        return
    if parameter.is_variable:
        argument = types.boxed(argument)
        known = inferred.setdefault(parameter.name, argument)
        if known.name != argument.name and subtype(classes, known, argument) == Fit.SURELY:
            inferred[parameter.name] = argument
    elif seen := classes.view(argument, parameter.name):
        for pair in zip(parameter.arguments, seen.arguments, strict=False):
            _infer(classes, *pair, inferred)


def function_signature(classes: Classes, target: JavaType) -> tuple[list[JavaType], JavaType] | None:
    """The parameters and the result of a lambda that is given this type."""
    found = classes.of(target)
    if not found or not (method := found.functional_method):
        return None
    bindings = classes.bindings(target, method.owner)
    return _parameters(method, bindings, method.arity, is_spread=False), substituted(method.result, bindings)
