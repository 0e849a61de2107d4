"""What the procedures of one Swift file share."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from poem.frontend.syntax.body import Body
from poem.program.swift.module import Function, Module
from poem.program.types import Type


@dataclass
class SwiftContext:
    module: Module
    variable_types: dict[Hashable, Type | None] = field(default_factory=dict)
    inout: set[Hashable] = field(default_factory=set)  # the parameters that hold an address
    targets: dict[int, Type | None] = field(default_factory=dict)  # the type that each closure is given, by its node
    local_functions: dict[tuple[Body, str], dict[Body, Function]] = field(default_factory=dict)  # by enclosing body
