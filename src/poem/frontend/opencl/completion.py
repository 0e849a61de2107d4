"""Compiling OpenCL kernels that were cut out of their program, by declaring what Clang says is missing."""

import re
from collections.abc import Iterator
from contextlib import suppress

from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.support.errors import CompileError
from poem.toolchain.clang import Clang
from poem.toolchain.opencl import with_extras

_ROUNDS = 4
_UNKNOWN = re.compile(r"^<stdin>:\d+:\d+: error: (use of undeclared identifier|unknown type name) '(\w+)'", re.M)
_ALLOW_ANY_ARGUMENTS = "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n"


def compile_completed(clang: Clang, source: Source) -> tuple[bytes, str | None]:
    """The IR, and a note on what had to be made up."""
    try:
        return clang.emit_llvm(source.text), None
    except CompileError as error:
        failure = error
    if fuller := with_extras(clang, source.text, failure.output):
        with suppress(CompileError):  # the file may define one of those names itself
            try:
                return fuller.emit_llvm(source.text), None
            except CompileError as error:
                return _completed(fuller, source, error)
    return _completed(clang, source, failure)


def _completed(clang: Clang, source: Source, first: CompileError) -> tuple[bytes, str]:
    latest = first
    text, declarations = _without_self_calls(source.text)
    tried = 0
    for _ in range(_ROUNDS):
        missing = dict(_declarations(latest.output, text))
        # An unknown type also makes the variables of that type look undeclared.
        types = {name: line for name, line in missing.items() if line.startswith("typedef")}
        declarations = (types or missing) | declarations
        if len(declarations) == tried or not latest.output:
            break
        tried = len(declarations)
        try:
            ir = clang.emit_llvm(text, (_ALLOW_ANY_ARGUMENTS + "\n".join(declarations.values())).encode())
        except CompileError as error:
            latest = error
        else:
            names = sorted({"helper" if "$" in name else name for name in declarations})
            return ir, f"compiled after declaring {', '.join(names)}"
    raise first


def _without_self_calls(text: bytes) -> tuple[bytes, dict[str, str]]:
    """OpenCL has no recursion, so a call to the enclosing function means a lost helper of the same name."""
    outline = grammar_of("opencl").outline(text)
    changed, declarations = bytearray(text), {}
    for function in outline.functions:
        body = outline.text.find(b"{", function.start)
        calls = re.compile(rb"\b%s(?=\s*\()" % re.escape(function.name.encode()))
        for call in calls.finditer(outline.text, body, function.end):
            stand_in = "$" * len(call[0])  # as long as the name, so that positions hold
            changed[call.start() : call.end()] = stand_in.encode()
            declarations[stand_in] = f'int {stand_in}(...) __attribute__((overloadable)) __asm__("helper");'
    return bytes(changed), declarations


def _declarations(diagnostics: str, text: bytes) -> Iterator[tuple[str, str]]:
    """Guess each unknown name's kind from how it is used."""
    for problem, name in dict.fromkeys(_UNKNOWN.findall(diagnostics)):
        uses = re.findall(rb"\b%s\b\s*((?:\[[^\]]*\]\s*)+|\(|\w|)" % name.encode(), text)
        dimensions = max((use.count(b"]") for use in uses), default=0)
        if problem == "unknown type name" or any(use[:1].isalpha() for use in uses):
            yield name, f"typedef float {name};"
        elif b"(" in uses:
            yield name, f"int {name}(...) __attribute__((overloadable));"
        else:
            yield name, f"extern __constant int {name}{'[1024]' * dimensions};"
