"""The signatures of the JDK's public classes, from the table that `scripts/JdkSignatures.java` writes."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

from poem.program.java.declarations import (
    ClassDeclaration,
    FieldDeclaration,
    Imports,
    MethodDeclaration,
    TypeParameters,
)
from poem.program.java.types import JavaType


@cache
def _table() -> dict[str, bytes]:
    lines = gzip.decompress(files(__package__).joinpath("jdk.tsv.gz").read_bytes()).splitlines()
    return {name.decode(): rest for name, _, rest in (line.partition(b"\t") for line in lines)}


def is_jdk_package(name: str) -> bool:
    return f"{name}.*" in _table()


def jdk_class(name: str) -> ClassDeclaration | None:
    return _read(name) if _table().get(name) else None


@cache
def _read(name: str) -> ClassDeclaration:
    kind, modifiers, outer, variables, supertypes, fields, listed, members = json.loads(_table()[name])
    methods: dict[str, list[MethodDeclaration]] = {}
    for method, words, own_variables, parameters, result in listed:
        declaration = MethodDeclaration(
            method, words.split(), _type_parameters(own_variables), [*map(_type, parameters)], _type(result)
        )
        methods.setdefault(method, []).append(declaration)
    return ClassDeclaration(
        name,
        kind,
        modifiers.split(),
        outer,
        _type_parameters(variables),
        [*map(_type, supertypes)],
        {field: FieldDeclaration(_type(type_), "static" in words) for field, words, type_ in fields},
        methods,
        members,
        Imports(),
    )


def _type(written: str | list[Any]) -> JavaType:
    return JavaType(written) if isinstance(written, str) else JavaType(written[0], tuple(map(_type, written[1:])))


def _type_parameters(listed: list[Any]) -> TypeParameters:
    return [(name, [*map(_type, bounds)]) for name, *bounds in listed]
