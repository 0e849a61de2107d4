"""The `llvm` route: LLVM IR, cleaned up as in the paper, to routines."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from poem.frontend.ir.llvm_text import (
    DEFINITION,
    Instruction,
    blocks_of,
    parse_arguments,
    parse_instruction,
    simplify_names,
)
from poem.frontend.ir.routine import Routine
from poem.frontend.syntax.source import Source
from poem.support.errors import CompileError
from poem.support.worker import Worker

_PASSES = Worker.of_module("LLVM", "poem.frontend.ir.llvm_passes")

_DEBUG_ID = re.compile(r"!dbg !(\d+)")
# These start with a newline, which is found many times faster than `^`.
_LOCATION = re.compile(r"\n!(\d+) = (?:distinct )?!DILocation\(line: (\d+)(?:, column: (\d+))?(.*)")
_INLINED_AT = re.compile(r"inlinedAt: !(\d+)")
_SUBPROGRAM = re.compile(r"\n!(\d+) = (?:distinct )?!DISubprogram\((.*)")
_SUBPROGRAM_FIELD = re.compile(r'\b(name|file|line|flags): ("[^"]*"|!?\d+|DI[^,)]*)')
_STANDARD_INPUT = re.compile(r'\n(!\d+) = !DIFile\(filename: "(?:[^"]*/)?(?:<stdin>|-)"')
_STRING = re.compile(r'\n(@[-\w$.]+) = [^\n]*?constant \[\d+ x i\d+\] (?:c"|zeroinitializer)')
_MANGLED = re.compile(r"_Z(\d{1,9})(\w+)")
_LAST_LINE = 2**31 - 1  # LLVM's lines are unsigned, and a graph's are not
OPENMP_REGION = ".omp_"  # in the symbol of a function that Clang makes of a region or a task
_KERNEL_BODY = "@__clang_ocl_kern_imp_"
# Swift hands these the line and column of the call.
_TAKES_POSITIONS = re.compile(r"^@(?:\$s|swift_).*(?:assertionFailure|fatalError|4line|unexpectedError|FileLocation)")

_Location = tuple[int, tuple[int, int]]  # a line and a span
_NOWHERE = 0, (-1, -1)


@dataclass(frozen=True)
class _Module:
    locations: dict[str, _Location]
    strings: set[str]
    name_of: Callable[[str], str]


def read_routines(
    ir: bytes, source: Source | None, timeout: float, name_of: Callable[[str], str] | None = None
) -> list[Routine]:
    """The module's functions. With `source`, which the compiler read from stdin, only those written there.

    `name_of` gives the name under which a symbol stands in labels.
    """
    reply = _PASSES.ask(ir, timeout).decode(errors="replace")
    if reply.startswith("-"):
        lines = [line for line in reply[1:].splitlines() if line.strip()]
        reason = next((line for line in lines if "error:" in line), lines[-1] if lines else "")
        raise CompileError(f"not valid LLVM IR: {reason.replace('<string>:', 'line ')}", reply[1:])
    text = simplify_names(reply[1:])
    module = _Module(_locations(text, source), set(_STRING.findall(text)), name_of or _plain_name)
    files, described = own_files(text), subprograms(text)
    definitions = DEFINITION.findall(text)
    # Clang writes a kernel as a stub that calls the real body.
    stubs = {"@" + symbol.removeprefix(_KERNEL_BODY) for symbol, _, _ in definitions if symbol.startswith(_KERNEL_BODY)}
    routines = []
    for symbol, head, body in definitions:
        debug_id = _DEBUG_ID.search(head)
        fields = described.get(debug_id[1], {}) if debug_id else {}
        line = min(int(fields.get("line", 0)), _LAST_LINE)
        if symbol not in stubs and (source is None or (line and fields.get("file") in files)):
            name = fields.get("name", "" if source else _plain_name(symbol))  # a closure has none
            name = "" if source and OPENMP_REGION in symbol else name.strip('"').removeprefix(_KERNEL_BODY[1:])
            routines.append(_fill(Routine(symbol, name or None, line), head, body, module))
    return routines


def own_files(text: str) -> set[str]:
    return set(_STANDARD_INPUT.findall(text))


def subprograms(text: str) -> dict[str, dict[str, str]]:
    """What debug information says of each function."""
    return {key: dict(_SUBPROGRAM_FIELD.findall(rest)) for key, rest in _SUBPROGRAM.findall(text)}


def _locations(text: str, source: Source | None) -> dict[str, _Location]:
    found = {key: (line, column, rest) for key, line, column, rest in _LOCATION.findall(text)}
    locations = {}
    for key, (line, column, rest) in found.items():
        passed = set()  # IR from a file can hold a circle
        while "inlinedAt" in rest and (caller := _INLINED_AT.search(rest)) and caller[1] not in passed:
            passed.add(caller[1])
            line, column, rest = found.get(caller[1], ("0", "", ""))
        number = min(int(line), _LAST_LINE)
        locations[key] = number, source.token_at(number, int(column or 0)) if source else _NOWHERE[1]
    return locations


def _plain_name(symbol: str) -> str:
    """OpenCL's built-in functions are overloaded, and so mangled."""
    mangled = _MANGLED.match(symbol, 1)
    return mangled[2][: int(mangled[1])] if mangled else symbol[1:]


def _fill(routine: Routine, head: str, body: str, module: _Module) -> Routine:
    values = {name: routine.add(f"param {type_}", routine.line) for type_, name in parse_arguments(head)}
    blocks = {name: list(filter(None, map(parse_instruction, lines))) for name, lines in blocks_of(body)}
    placed: list[tuple[int, Instruction]] = []
    nodes: list[list[int]] = []
    for instructions in blocks.values():
        nodes.append([])
        for instruction in instructions:
            line, span = module.locations.get(instruction.debug_id, _NOWHERE)
            callee = instruction.callee
            node = routine.add(
                f"{instruction.label} {module.name_of(callee)}" if callee else instruction.label, line, span
            )
            if callee:
                routine.references.append((node, callee, f"{instruction.label} function", True))
            if instruction.result:
                values[instruction.result] = node
            nodes[-1].append(node)
            placed.append((node, instruction))
    for node, instruction in placed:
        hide_numbers = bool(instruction.callee and _TAKES_POSITIONS.match(instruction.callee))
        for position, (type_, operand) in enumerate(instruction.operands):
            value = values.get(operand)
            if value is None:
                value = _constant(routine, node, type_, "" if hide_numbers and operand.isdigit() else operand, module)
            routine.data_flow(value, node, position)
    order = {name: index for index, name in enumerate(blocks)}
    routine.entry = nodes[0][0]
    routine.connect(nodes, [[order[target] for target in block[-1].targets] for block in blocks.values()])
    return routine


def _constant(routine: Routine, user: int, type_: str, operand: str, module: _Module) -> int:
    view = routine.view
    if operand in module.strings and operand.startswith(("@.str", "@__")):
        operand = label = "string"  # one node for all, or equal texts such as `__func__` would show
    elif operand.startswith("@"):
        # A name with a dot was made by the compiler, from the names of a function and its local.
        label = "global" if "." in operand else f"global {module.name_of(operand)}"
    else:
        operand = label = f"{type_} {operand}".rstrip()
    count = len(view.labels)
    node = routine.shared(operand, label, view.lines[user], (view.starts[user], view.ends[user]))
    if node == count and operand.startswith("@"):
        routine.references.append((node, operand, "function", False))
    return node
