"""The types that models write, and those that the JDK's signatures give."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from poem.program.declarations import DeclarationTable
from poem.program.java import types as java
from poem.program.java.classes import Classes
from poem.program.java.overloads import choose, function_signature
from poem.program.places import Constant, FunctionValue
from poem.program.swift import standard
from poem.program.swift.module import SCALARS as SWIFT_SCALARS
from poem.program.types import Array, Named, Scalar, Type
from poem.tasks.scan.library.lookup import split_name

_TOKEN = re.compile(r"[\w.$]+|\[\]|[<>]")


class Resolved(NamedTuple):
    symbol: str
    result: Type | None
    lambdas: Sequence[Sequence[Type | None]]  # for each argument, the parameters that a lambda there would have


@cache
def written_type(text: str, language: str) -> Type | None:
    """Such as `int` or `java.util.Map<java.lang.String, java.lang.String[]>`."""
    scalars = java.SCALARS if language == "java" else SWIFT_SCALARS
    levels: list[list[Type]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "<":
            levels.append([])
        elif token not in (">", "[]"):
            levels[-1].append(scalars.get(token) or Named(token))
        elif token == "[]" and levels[-1]:
            levels[-1].append(Array(levels[-1].pop()))
        elif token == ">" and len(levels) > 1:
            arguments = tuple(levels.pop())
            if levels[-1] and isinstance(generic := levels[-1][-1], Named):
                levels[-1][-1] = Named(generic.name, arguments)
    return next(iter(levels[0]), None)


def swift_array_call(symbol: str, array: Array, arguments: int) -> Resolved | None:
    member = split_name(symbol).member
    result, closure = standard.member_type(array, member), standard.closure_type(array, member)
    return Resolved(symbol, result, [closure.parameters if closure else ()] * arguments) if result or closure else None


@cache
def _jdk() -> Classes:
    return Classes(DeclarationTable({}).seen_from("java", ""))


def jdk_call(
    receiver: Type, member: str, arguments: Sequence[Type | Constant | FunctionValue | None]
) -> Resolved | None:
    """None unless the JDK declares such a method."""
    if isinstance(receiver, Array) and member == "iterator":  # a loop over what lowering did not know for an array
        receiver = Named("java.lang.Iterable", (receiver.element,))
    classes, type_ = _jdk(), _java_type(receiver)
    owner = classes.of(type_)
    if not owner or member == "<init>" or not (methods := owner.methods(member, len(arguments))):
        return None
    chosen = choose(methods, type_, [*map(_java_type, arguments)])
    lambdas = []
    for argument, wanted in zip(arguments, chosen.parameters, strict=False):
        signature = function_signature(classes, wanted) if isinstance(argument, FunctionValue) else None
        lambdas.append([*map(classes.statement_type, signature[0])] if signature else [])
    return Resolved(chosen.method.symbol, classes.statement_type(chosen.result), lambdas)


def _java_type(given: Type | Constant | FunctionValue | None) -> java.JavaType:
    match given:
        case Named(name, arguments):
            return java.JavaType(name, tuple(map(_java_type, arguments)))
        case Scalar(name):
            return java.JavaType(name)
        case Array(element):
            return java.array_of(_java_type(element))
        case FunctionValue():
            return java.METHOD_REFERENCE
        case Constant(str()):
            return java.STRING
    return java.UNKNOWN
