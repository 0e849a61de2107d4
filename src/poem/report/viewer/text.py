"""Source as the page shows it, and positions in it as JavaScript counts them."""

import codecs
from typing import NamedTuple

import numpy as np

from poem.graph.program import Ints, ProgramGraph

# Each stays one character, so that no position moves. The last are bytes that are not UTF-8.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"} | dict.fromkeys(
    (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), *range(0xDC80, 0xDD00)), 0xFFFD
)


class Excerpt(NamedTuple):
    text: str
    first_line: int
    spans: Ints  # in its UTF-16 units; -1 where unknown


def excerpt(graph: ProgramGraph, source: bytes) -> Excerpt:
    """The whole file, or the lines of the graph's function."""
    first, last, first_line = len(codecs.BOM_UTF8) * source.startswith(codecs.BOM_UTF8), len(source), 1
    if graph.function and source:
        (start, last), first_line = graph.spans[0].tolist(), int(graph.lines[0])
        first = max(first, source.rfind(b"\n", 0, start) + 1, source.rfind(b"\r", 0, start) + 1)
    text = source[first:last].decode(errors="surrogateescape")
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    sizes = np.where(codes >> 7 == 0xDC80 >> 7, 1, 1 + np.searchsorted([0x80, 0x800, 0x10000], codes, "right"))
    offsets, units = (np.append(0, steps.cumsum()) for steps in (sizes, 1 + (codes > 0xFFFF)))
    spans = units[offsets.searchsorted(graph.spans - first).clip(max=len(codes))]
    return Excerpt(text.translate(_VISIBLE), first_line, np.where(graph.spans < 0, -1, spans).astype(np.int32))
