"""Telling the analyzer, by attributes, which functions allocate, release, or never return."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from poem.program.program import Program
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.ownership import STANDARD_ALLOCATORS
from poem.tasks.scan.library.entries import Allocator, Entry
from poem.tasks.scan.library.lookup import split_name

# The analyzer's own models of these are more exact.
_KNOWN = STANDARD_ALLOCATORS | frozenset(
    b"""reallocf valloc alloca free getline getdelim
    g_malloc g_malloc0 g_realloc g_try_malloc g_try_malloc0 g_try_realloc g_free g_memdup""".split()
)


class Declared(NamedTuple):
    """What the `[[allocator]]` entries say, by the function's name."""

    sizes: Mapping[bytes, int | None]  # the argument that alone gives an allocator's size
    may_fail: frozenset[bytes]
    releasers: Mapping[bytes, int]  # the argument that each releases

    def attributes(self) -> dict[bytes, bytes]:
        """All count as `malloc`, since one function may release what several allocate."""
        sized = {name: b"" if size is None else b", %d" % (size + 1) for name, size in self.sizes.items()}
        takes = {name: b"ownership_takes(malloc, %d)" % (number + 1) for name, number in self.releasers.items()}
        return takes | {name: b"ownership_returns(malloc%s)" % size for name, size in sized.items()}


def declared_in(entries: Iterable[Entry]) -> Declared:
    sizes, may_fail, releasers = dict[bytes, int | None](), set[bytes](), dict[bytes, int]()
    for entry in entries:
        if isinstance(entry, Allocator) and entry.kind == "memory" and not (entry.when or entry.unless):
            names = {name.encode() for name in entry.function} - _KNOWN
            size = entry.size[0].base if len(entry.size) == 1 else None
            sizes |= dict.fromkeys(names, size if isinstance(size, int) else None)
            may_fail = may_fail | names if entry.may_fail else may_fail - names
            if isinstance(entry.argument.base, int):
                releasers |= dict.fromkeys({name.encode() for name in entry.release} - _KNOWN, entry.argument.base)
    return Declared(sizes, frozenset(may_fail), releasers)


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
