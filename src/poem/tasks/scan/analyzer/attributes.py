"""Telling the analyzer, by attributes, which functions allocate, release, or never return."""

from collections.abc import Iterable, Iterator, Mapping

from poem.program.program import Program
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.library.entries import Allocator, Entry
from poem.tasks.scan.library.lookup import split_name

# The analyzer's own models of these are more exact.
_KNOWN = frozenset(
    """malloc calloc realloc reallocf reallocarray valloc alloca strdup strndup wcsdup free getline getdelim
    g_malloc g_malloc0 g_realloc g_try_malloc g_try_malloc0 g_try_realloc g_free g_memdup""".split()
)


def ownership_attributes(entries: Iterable[Entry]) -> dict[bytes, bytes]:
    """By the function's name. All count as `malloc`, since one function may release what several allocate."""
    attributes = {}
    for entry in entries:
        if isinstance(entry, Allocator) and entry.kind == "memory" and not (entry.when or entry.unless):
            size = entry.size[0].base if len(entry.size) == 1 else None
            returns = f"ownership_returns(malloc, {size + 1})" if isinstance(size, int) else "ownership_returns(malloc)"
            attributes |= dict.fromkeys(entry.function, returns)
            if isinstance(entry.argument.base, int):
                attributes |= dict.fromkeys(entry.release, f"ownership_takes(malloc, {entry.argument.base + 1})")
    return {name.encode(): attribute.encode() for name, attribute in attributes.items() if name not in _KNOWN}


def no_return_attributes(program: Program) -> dict[bytes, bytes]:
    """For the names of which no C definition returns."""
    graph, returning, ending = program.call_graph, set[str](), set[str]()
    for index, symbols in zip(program.indexes, graph.symbols, strict=True):
        for symbol in symbols if index.language == "c" else ():
            (ending if symbol in graph.never_return else returning).add(split_name(symbol).member.partition("#")[0])
    return {name.encode(): b"analyzer_noreturn" for name in ending - returning - {"main"}}


def attribute_edits(file: File, attributes: Mapping[bytes, bytes]) -> Iterator[Edit]:
    """An attribute counts only if it comes before the definition and before the calls."""
    pending = set(file.words & attributes.keys())
    for item in file.items:
        if pending and item.kind == "function":
            for name in sorted(pending & item.words, key=lambda name: (name in item.names, name)):
                attribute = b"__attribute__((%s)) " % attributes[name]
                declaration = b"extern __typeof__(%s) %s %s; " % (name, name, attribute)
                yield Edit(item.start, attribute if name in item.names else declaration)
            pending -= item.words
