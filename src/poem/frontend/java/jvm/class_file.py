"""The parts of a class file that hold code (JVM specification, chapter 4)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

UTF8, INT, FLOAT, LONG, DOUBLE, CLASS, STRING = 1, 3, 4, 5, 6, 7, 8
METHOD_HANDLE = 15
_CONSTANT_FORMATS = {INT: "i", FLOAT: "f", LONG: "q", DOUBLE: "d", METHOD_HANDLE: "BH"}
_CONSTANT_FORMATS |= dict.fromkeys((CLASS, STRING, 16, 19, 20), "H") | dict.fromkeys((9, 10, 11, 12, 17, 18), "HH")
_STATIC, _BRIDGE = 0x8, 0x40


class Member(NamedTuple):
    owner: str
    name: str
    descriptor: str


class ExceptionHandler(NamedTuple):
    start: int
    end: int
    target: int
    caught: str | None  # None for `finally`


@dataclass(frozen=True)
class JvmMethod:
    member: Member
    is_static: bool
    code: bytes
    handlers: list[ExceptionHandler]
    lines: dict[int, int]  # by the offset where each starts


class _ByteReader:
    def __init__(self, content: bytes) -> None:
        self._content, self._position = content, 0

    def take(self, size: int) -> bytes:
        self._position += size
        return self._content[self._position - size : self._position]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(">" + layout, self.take(struct.calcsize(">" + layout)))

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.take(size))

    def rows(self, layout: str) -> list[tuple[Any, ...]]:
        return [self.unpack(layout) for _ in range(self.number())]


class ClassFile:
    def __init__(self, content: bytes) -> None:
        reader = _ByteReader(content)
        reader.take(8)
        self.constants: list[tuple[Any, ...]] = [()]  # each is its tag and its fields
        count = reader.number()
        while len(self.constants) < count:
            tag = reader.number(1)
            if tag == UTF8:
                self.constants.append((tag, reader.take(reader.number()).decode(errors="replace")))
            else:
                self.constants += [(tag, *reader.unpack(_CONSTANT_FORMATS[tag]))] * (1 + (tag in (LONG, DOUBLE)))
        self.name = self.class_name(reader.unpack("HHH")[1])
        reader.rows("H")
        list(self._members(reader))  # the fields
        self.methods = [
            self._method(member, access, code)
            for member, access, attributes in self._members(reader)
            if (code := attributes.get("Code")) and not access & _BRIDGE
        ]
        self._bootstrap_arguments: list[list[int]] = []
        if bootstraps := self._attributes(reader).get("BootstrapMethods"):
            for _ in range(bootstraps.number()):
                bootstraps.take(2)
                self._bootstrap_arguments.append([index for (index,) in bootstraps.rows("H")])

    def text(self, index: int) -> str:
        return str(self.constants[index][1])

    def class_name(self, index: int) -> str:
        return self.text(self.constants[index][1])

    def member(self, index: int) -> Member:
        _, owner, name_and_type = self.constants[index]
        return Member(self.class_name(owner), *map(self.text, self.constants[name_and_type][1:]))

    def dynamic_call(self, index: int) -> tuple[Member, Member | None]:
        """The call site, and for a lambda or a method reference, the method that it stands for."""
        _, bootstrap, name_and_type = self.constants[index]
        site = Member("", *map(self.text, self.constants[name_and_type][1:]))
        arguments = [self.constants[argument] for argument in self._bootstrap_arguments[bootstrap]]
        is_closure = len(arguments) > 2 and arguments[1][0] == METHOD_HANDLE
        return site, self.member(arguments[1][2]) if is_closure else None

    def _members(self, reader: _ByteReader) -> Iterator[tuple[Member, int, dict[str, _ByteReader]]]:
        for _ in range(reader.number()):
            access, name, descriptor = reader.unpack("HHH")
            yield Member(self.name, self.text(name), self.text(descriptor)), access, self._attributes(reader)

    def _attributes(self, reader: _ByteReader) -> dict[str, _ByteReader]:
        return {self.text(reader.number()): _ByteReader(reader.take(reader.number(4))) for _ in range(reader.number())}

    def _method(self, member: Member, access: int, reader: _ByteReader) -> JvmMethod:
        reader.take(4)
        code = reader.take(reader.number(4))
        handlers = [
            ExceptionHandler(start, end, target, self.class_name(caught) if caught else None)
            for start, end, target, caught in reader.rows("HHHH")
        ]
        table = self._attributes(reader).get("LineNumberTable")
        return JvmMethod(member, bool(access & _STATIC), code, handlers, dict(table.rows("HH")) if table else {})
