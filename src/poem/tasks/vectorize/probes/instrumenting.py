"""A file's text with probes around its loops. Each is a marked trial, and no line changes its number."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

from poem.frontend.edits import Edit
from poem.tasks.vectorize.pragmas import HAS_PRAGMA, MAKES_ERROR, LoopFile, Site
from poem.tasks.vectorize.trials import inserted

Insertion = tuple[int, bytes]  # where, and what
_NO_CALLS = re.compile(rb"\b(?:constexpr|consteval|__device__|__global__|__kernel)\b")
_STATIC = re.compile(rb"\b(?:static|_Thread_local|thread_local|__thread|asm|__asm__)\b")
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)", re.MULTILINE)
_FEW_TRIPS = re.compile(rb"for\s*\([^;]*=\s*\d+\s*;\s*\w+\s*<=?\s*(?:\d|1[0-6])\s*;")


def can_mark(file: LoopFile, site: Site) -> bool:
    depth, start = 0, file.statement_start(site)
    for word in _CONDITIONAL.findall(file.source.text, start, site.end):
        if not depth and word != b"if":
            return False
        depth += {b"if": 1, b"endif": -1}.get(word, 0)
    head = file.code_of(site.function[1], site.start).partition(b"{")[0]
    is_whole = not depth and file.code_of(site.start, site.end).endswith((b";", b"}"))
    is_free = site.obstacle in (None, MAKES_ERROR) or start < site.start
    return site.is_closed and is_free and is_whole and not _NO_CALLS.search(head)


def can_count(file: LoopFile, site: Site) -> bool:
    """A pragma may share the iterations among threads."""
    return site.obstacle != HAS_PRAGMA and can_mark(file, site)


def can_copy(file: LoopFile, site: Site) -> bool:
    return can_count(file, site) and not _STATIC.search(file.code_of(site.start, site.end))


def is_unrolled(file: LoopFile, site: Site) -> bool:
    """A compiler merges so short a loop into the one around it, which a probe would prevent."""
    is_nested = any(other.holds(site) for other in file.all_sites if other is not site)
    return bool(site.is_innermost and _FEW_TRIPS.match(file.code_of(site.start, site.end))) and is_nested


def marker(file: LoopFile, site: Site, number: int) -> list[Insertion]:
    return [(file.statement_start(site), b"{ POEM_MARK(%d) " % number), (site.end, b" }")]


def counter(file: LoopFile, site: Site, number: int) -> list[Insertion]:
    trip = file.body_start(site), b" POEM_TRIP(%d) " % number
    return [(site.start, b"{ POEM_COUNT(%d) " % number), trip, (site.end, b" }")]


def turns(file: LoopFile, site: Site, number: int, length: int, variants: Sequence[bytes]) -> list[Insertion]:
    """The loop itself is variant 0."""

    def start(variant: int) -> bytes:
        return b"{ POEM_START(%d, %d)\n#line %d\n" % (number, variant, site.position[0])

    others = b"".join(
        b"if (poem_%d.poem_variant == %d) %b%b\n} else " % (number, variant, start(variant), text)
        for variant, text in enumerate(variants, 1)
    )
    return [(site.start, b"{ POEM_TURN(%d, %d) %b%b" % (number, length, others, start(0))), (site.end, b" } }")]


def with_probes(
    file: LoopFile, insertions: Iterable[Insertion], words: int, *, samples: bool, needs: bytes = b""
) -> bytes:
    """Of insertions at one place, a closing brace comes first, and then the others as they are given."""
    sizes = b"\n#define POEM_WORDS %d\n#define POEM_SAMPLES %d\n" % (words, samples)
    head = sizes + _runtime() + needs + b"#line %d\n" % file.source.line_at(file.top)
    ordered = sorted([(file.top, head), *insertions], key=lambda it: (it[0], not it[1].startswith(b" }")))
    return b"".join(_pieces(file.content, ((at, at, inserted(text)) for at, text in ordered)))


def _pieces(content: bytes, edits: Iterable[Edit]) -> Iterator[bytes]:
    done = 0
    for start, end, text in edits:
        yield content[done:start] + text
        done = end
    yield content[done:]


@cache
def _runtime() -> bytes:
    return files(__package__).joinpath("runtime.h").read_bytes()
