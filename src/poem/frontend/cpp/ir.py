"""Clang's IR for C++, to the routines that the user wrote, with plain names in place of mangled ones."""

import re

from poem.frontend.ir.llvm import OPENMP_REGION, own_files, read_routines, subprograms
from poem.frontend.ir.routine import Routine
from poem.frontend.syntax.source import Source

_SYMBOL = r'@"?([-\w$.]+)"?'
_FUNCTION = re.compile(rf"^(?:declare !dbg !(\d+)|define) [^@\n]*{_SYMBOL}\(.*?(?: !dbg !(\d+) \{{)?$", re.MULTILINE)
_DEFINITION = re.compile(rf"^(define [^@\n]*{_SYMBOL}\(.*?)(?: !dbg !\d+)? \{{\n(?:(?!\}}\n).*\n)*+", re.MULTILINE)
_ALIAS = re.compile(r"^(@\w+) = [^\n@]* alias [^\n@]*(@\w+)\n", re.MULTILINE)
_QUOTED_TYPE = re.compile(r'%"(class|struct|union)\.([^"\n]*)"')
_TEMPLATE_ARGUMENTS = re.compile(r"(operator(?:<=>|<[<=]?(?!\w))?[^<]*?|[^<]*?) ?(?:<.*)?")
_MANGLED = re.compile(r"_Z(?:N[KRO]*)?(?:St)?L?")
_COMPONENT = re.compile(r"L?(\d+)")
_DESTRUCTOR = re.compile(r"D[012]Ev\Z")
_MADE_BY_THE_COMPILER = re.compile(r"_ZT[hvcHW]|.*D0Ev\Z")  # thunks, and the destructor that also frees
_SPECIAL = {"_ZTV": "vtable", "_ZTT": "vtable", "_ZTI": "typeinfo", "_ZTS": "typeinfo", "_ZG": "guard", "_ZZ": "static"}


def read_own_routines(ir: bytes, source: Source, timeout: float) -> list[Routine]:
    text = ir.decode(errors="replace")
    files, described = own_files(text), subprograms(text)
    names, own = {}, set()
    for declared, symbol, defined in _FUNCTION.findall(text):
        if fields := described.get(declared or defined):
            names[symbol] = _without_template_arguments(fields.get("name", "").strip('"'))
            is_written = "DIFlagArtificial" not in fields.get("flags", "") or OPENMP_REGION in symbol
            if fields.get("file") in files and is_written and not _MADE_BY_THE_COMPILER.match(symbol):
                own.add(symbol)
    # The library's bodies are most of the module, and would take most of the passes' time.
    text = _DEFINITION.sub(lambda one: one[0] if one[2] in own else f"{one[1]} {{\n  unreachable\n", text)
    text = _with_plain_types(_without_aliases(text))
    routines = read_routines(text.encode(), source, timeout, lambda symbol: names.get(symbol[1:]) or _demangled(symbol))
    for routine in routines:
        is_local = str(routine.symbol).startswith("@_ZZ")  # a lambda, or a method of a local class
        routine.name = routine.name and (None if is_local else _without_template_arguments(routine.name))
    return routines


def _without_template_arguments(name: str) -> str:
    match = _TEMPLATE_ARGUMENTS.fullmatch(name)
    return match[1] if match else name


def _without_aliases(text: str) -> str:
    """Callers know a constructor by another name than its definition has."""
    aliases = dict(_ALIAS.findall(text))
    return re.sub(r"@\w+", lambda name: aliases.get(name[0], name[0]), _ALIAS.sub("", text)) if aliases else text


def _with_plain_types(text: str) -> str:
    """`%"class.std::__1::vector.3"` gets the label `class.vector`, whichever instance it is."""
    numbers: dict[str, int] = {}

    def plain(match: re.Match[str]) -> str:
        name = re.sub(r"\W.*", "", match[2].rpartition("::")[2])
        return f"%{match[1]}.{name}.0.{numbers.setdefault(match[0], len(numbers))}"

    return _QUOTED_TYPE.sub(plain, text)


def _demangled(symbol: str) -> str:
    """For what debug information does not name: variables, and the library's destructors."""
    symbol = symbol[1:]
    if special := _SPECIAL.get(symbol[:4]) or _SPECIAL.get(symbol[:3]):
        return special
    if not (start := _MANGLED.match(symbol)):
        return symbol
    name, position = symbol, start.end()
    while length := _COMPONENT.match(symbol, position):
        position = length.end() + int(length[1])
        name = symbol[length.end() : position]
    return f"~{name}" if _DESTRUCTOR.search(symbol) else name
