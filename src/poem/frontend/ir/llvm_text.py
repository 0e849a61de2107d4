"""Reading single instructions as LLVM prints them. One pass over the text is far faster than llvmlite's objects."""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

DEFINITION = re.compile(r"^define [^@\n]*(@[-\w$.]+)(\(.*)\n((?:(?!\}\n).*\n)*)", re.MULTILINE)
_CONTINUED = re.compile(r"\n(?:   +|  (?=\]))")
_QUOTED_NAME_OR_TEXT = re.compile(r'([@%]|^)?"([^"\n]*)"', re.MULTILINE)
_NOT_IN_A_NAME = re.compile(r"[^-\w$.]")
_QUOTED = re.compile(r'(\btarget\(|\bc)?"([^"]*)"')
_TARGET_TYPE = re.compile(r"(?<![-\w$.@%])target\(([\w.]*)[^()]*\)")
_ADDRESS_SPACE = re.compile(r"ptr addrspace\((\d+)\)")
_NOISE = re.compile(r"(?<![-\w$.@%])(?:align |cc ?|#)\d+")
_BLOCK_ADDRESS = re.compile(r"(?<![-\w$.@%])blockaddress\([^()]*\)")
_METADATA = re.compile(r"(?<=metadata )!\d+")
_ATTRIBUTE_WITH_ARGUMENTS = re.compile(r"(?<![-\w$.@%])(?!null|undef|poison)[a-z_]+\((?:[^()]|\([^()]*\))*\)")
_CONSTANT_EXPRESSION = re.compile(
    r"(?<![-\w$.@%])(?:getelementptr|bitcast|inttoptr|ptrtoint|ptrtoaddr|addrspacecast|add|sub|xor|trunc|ptrauth"
    r"|extractelement|insertelement|shufflevector)"
    r"(?: (?:inbounds|nuw|nsw|nusw))* +\(([^()]*)\)"
)
_SPLAT = re.compile(r"splat \(\S+ ([^\s()]+)\)")
_INNERMOST_STRUCT = re.compile(r"<\{[^{}]*\}>|\{[^{}]*\}")
_VECTOR_CONSTANT = re.compile(r"<(?!\d+ x|vscale)[^<>]*>")
_ARRAY_TYPE = r"(?:\[\d+ x )+[^\[\]]*\]+"
_INNERMOST_ARRAY_CONSTANT = re.compile(rf"\[(?!label )(?=[a-z%<\[])(?:[^\[\]]|(?>{_ARRAY_TYPE}))*+\]")
_GLOBAL = re.compile(r"@[-\w$.]+")
_TYPE = (
    rf"{_ARRAY_TYPE}|<[^<>]*>|target\.[\w.]*"
    r"|(?:i\d+|ptr\d*|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128|x86_amx|void|struct|token|metadata)\b"
)
_TOKEN = re.compile(rf"({_TYPE})|([-\w$.@%+]+)|([,(])")
_TYPE_SUFFIX = re.compile(r"\.\d+\b")
_NAMED_CONSTANTS = frozenset(("null", "true", "false", "undef", "poison", "zeroinitializer", "none", "constant"))
_CASTS = frozenset(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp".split()
    + "ptrtoint ptrtoaddr inttoptr bitcast addrspacecast".split()
)
_SHARED_TYPE = frozenset(
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem icmp fcmp phi".split()
)
_CALLS = frozenset(("call", "invoke", "callbr"))
# These take a pad after `within` or `from`, with no type before it.
_FUNCLETS = frozenset(("catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"))
_DEBUG_ID = re.compile(r"!dbg !(\d+)")
_BOOKKEEPING = re.compile(
    r'  +#dbg_|  (?:\w*tail )?call [^@"]*'
    r'(?:@llvm\.(?:dbg|lifetime|experimental\.noalias)\.|asm sideeffect "nop".*"\(\))'
)


class Instruction(NamedTuple):
    result: str | None
    label: str
    callee: str | None
    operands: list[tuple[str, str]]  # type and value
    targets: list[str]
    debug_id: str


def simplify_names(module: str) -> str:
    """Replace quoted names, which can hold any character, by plain ones."""

    def plain(match: re.Match[str]) -> str:
        if match[1] is None:  # matched only so that a `%` at its end starts no name
            return match[0]
        name = _NOT_IN_A_NAME.sub("_", match[2])
        is_distinct = name == match[2] and not name.isdigit()
        return match[1] + (name if is_distinct else f"{name}_{zlib.crc32(match[2].encode()):x}")

    return _QUOTED_NAME_OR_TEXT.sub(plain, module)


def blocks_of(body: str) -> Iterator[tuple[str, list[str]]]:
    """Each block's name, and a line for each of its instructions."""
    name, lines = "", list[str]()
    for line in _CONTINUED.sub(" ", body).splitlines():
        if line.startswith("  "):
            lines.append(line)
        elif ":" in line:
            if lines:
                yield name, lines
            name, lines = "%" + line.partition(":")[0], []
    yield name, lines


def _unquote(text: str) -> str:
    """Strings, such as inline assembly, can hold anything. Only a target type's name is kept."""

    def rest(match: re.Match[str]) -> str:
        if match[1] == "target(":
            return match[1] + re.sub(r"[^\w.]", "_", match[2])
        return "constant" if match[1] else ""

    return _QUOTED.sub(rest, text) if '"' in text else text


def _reduce(pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
    """Replace what is nested, from the inside out."""
    count = 1
    while count:
        text, count = pattern.subn(replacement, text)
    return text


def _flatten(text: str) -> str:
    """Reduce nested types and constants to single words, and drop attributes."""
    if "(" in text:
        text = _ADDRESS_SPACE.sub(r"ptr\1", _NOISE.sub("", text))
        if "target(" in text:
            text = _reduce(_TARGET_TYPE, r"target.\1", text)
        if "blockaddress(" in text:
            text = _BLOCK_ADDRESS.sub("constant ", text)
        text = _ATTRIBUTE_WITH_ARGUMENTS.sub("", _METADATA.sub("constant", text))
        text = _SPLAT.sub(r"\1", _reduce(_CONSTANT_EXPRESSION, _first_global, _SPLAT.sub(r"\1", text)))
    elif "align" in text:
        text = _NOISE.sub("", text)
    if "{" in text:
        text = _reduce(_INNERMOST_STRUCT, "struct", text)
    if "<" in text:
        text = _VECTOR_CONSTANT.sub("constant", text)
    return _reduce(_INNERMOST_ARRAY_CONSTANT, "constant", text) if "[" in text else text


def _first_global(expression: re.Match[str]) -> str:
    name = _GLOBAL.search(expression[1])
    return name[0] if name else "constant"


def parse_arguments(head: str) -> list[tuple[str, str]]:
    """The type and name of each argument in `(i32 %a, ptr %b) #0 {`."""
    text = _flatten(_unquote(head).rstrip(" {"))
    arguments = []
    for argument in text[1 : text.find(")")].split(","):
        words = [type_ or word for type_, word, _ in _TOKEN.findall(argument)]
        if len(words) > 1:
            arguments.append((_type_label(words[0]), words[-1]))
    return arguments


def parse_instruction(line: str) -> Instruction | None:
    """None for lines that do no work, such as debug records."""
    if ("#dbg_" in line or "@llvm." in line or " asm " in line) and _BOOKKEEPING.match(line):
        return None
    text, _, metadata = _unquote(line).lstrip().partition(", !")
    debug_id = _DEBUG_ID.search("!" + metadata)
    result = None
    if text.startswith("%"):
        result, _, text = text.partition(" = ")
    opcode, _, text = text.partition(" ")
    if opcode.endswith("tail"):
        opcode, _, text = text.partition(" ")
    elif opcode in _FUNCLETS:
        text = "token " + text.partition(" ")[2].replace(" [", " (", 1)
    types: list[str] = []
    operands: list[tuple[str, str]] = []
    targets: list[str] = []
    words: list[str] = []
    # A value follows its type, except in a list that shares one: `add i32 %a, %b`.
    expects_type, after_label, shares_type = True, False, opcode in _SHARED_TYPE
    for type_, word, separator in _TOKEN.findall(_flatten(text)):
        if separator:
            expects_type = not shares_type
        elif after_label:
            targets.append(word)
            after_label, expects_type = False, True
        elif type_ or (expects_type and word[0] == "%"):
            if type_ == "struct" and not expects_type:
                operands.append((types[-1], "constant"))
            else:
                types.append(_type_label(type_ or word))
            expects_type = False
        elif word[0] in "%@-0123456789" or word in _NAMED_CONSTANTS:
            operands.append((types[-1] if types else "", _number(word) if word[0] in "-0123456789" else word))
            expects_type = opcode == "switch" or opcode in _CASTS
        elif word == "label":
            after_label = True
        elif word == "...":  # the callee follows its type
            expects_type = False
        elif word != "volatile":
            words.append(word)
    label, callee = opcode, None
    if opcode in _CALLS:
        if "asm" in words:
            words = ["asm"]
        elif operands and operands[0][1][0] == "@":
            callee = operands.pop(0)[1]
        label = f"{opcode} {types[0]}{' asm' * (words == ['asm'])}" if types else opcode
    elif opcode in ("icmp", "fcmp", "atomicrmw") and types:
        predicate = words[0] if opcode == "atomicrmw" else words[-1] if words else operands.pop(0)[1]
        label = f"{opcode} {predicate} {types[-1]}"
    elif types and opcode != "br" and opcode not in _FUNCLETS:
        label = f"{opcode} {types[-1] if opcode in _CASTS or opcode == 'select' else types[0]}"
    if opcode == "phi":
        operands = operands[::2]
    return Instruction(result, label, callee, operands, targets, debug_id[1] if debug_id else "")


def _type_label(text: str) -> str:
    return _TYPE_SUFFIX.sub("", text).replace("%", "") if "%" in text else text


def _number(word: str) -> str:
    """Floats are printed as 1.500000e+00 or as the 16 hex digits of a double."""
    if word.startswith("0x") and len(word) == 18:
        return f"{struct.unpack('>d', bytes.fromhex(word[2:]))[0]:.7g}"
    return f"{float(word):.7g}" if "e" in word and not word.startswith("0x") else word
