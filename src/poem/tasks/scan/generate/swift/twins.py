"""Pairs of Swift functions that differ by one flaw, as rows of a table."""

from collections.abc import Iterator
from random import Random

from poem.tasks.scan.data.rows import FlawCase, FlawRow
from poem.tasks.scan.generate.swift.families import (
    bounds,
    exposure,
    injection,
    lifetime,
    numbers,
    parsing,
    paths,
    resources,
    trust,
)
from poem.tasks.scan.generate.swift.families.fragments import FRAGMENTS
from poem.tasks.scan.generate.swift.frame import draw_frame
from poem.tasks.scan.generate.swift.spelling import draw_style, indented, spelled
from poem.tasks.scan.generate.swift.surroundings import interleaved
from poem.tasks.scan.generate.swift.vocabulary import Placeholders
from poem.tasks.scan.generate.template import Family, choose, draw_families, marked_lines, read_families

FAMILIES = read_families((injection, paths, bounds, lifetime, numbers, trust, parsing, resources, exposure), FRAGMENTS)


def swift_twins(count: int, seed: int) -> Iterator[FlawRow]:
    """`count` pairs, the vulnerable row first. Every family comes once before any comes again."""
    random = Random(seed)
    for number, family in enumerate(draw_families(FAMILIES, count, random)):
        origin = FlawCase(f"swift/{number:05d}", "swift", family.cwe, f"swift/{family.name}", "generated", "generated")
        for label, code, lines in _twins(family, random):
            yield origin.half(code, label) | {"lines": lines}


def _twins(family: Family, random: Random) -> Iterator[tuple[int, str, list[int]]]:
    """Everything random is drawn for the pair, so only the template's marks set the twins apart."""
    text = choose(family.template, random).strip()
    if "let $v " not in text:
        text = text.replace("$v", "$x")
    frame, text = draw_frame(family, text, random)
    core, style, vocabulary = interleaved(marked_lines(text), random), draw_style(random), Placeholders(random)
    for label in (1, 0):
        body = spelled([line for line in core if line.is_in(vulnerable=bool(label))], frame, style)
        lines = [line for line in frame.around(body) if line.is_in(vulnerable=bool(label))]
        flawed = [number for number, line in enumerate(lines, 1) if label and line.holds_flaw]
        yield label, vocabulary.fill(indented(lines, style)), flawed
