"""Swift's string literals, with their interpolations."""

import re
from typing import NamedTuple

from poem.frontend.syntax.grammar import Visit
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.program.literals import string_value

STRINGS = ("line_string_literal", "multi_line_string_literal")
_GAP = "\ud800"  # stands for an interpolation, as no decoded text holds it
_HASHES = re.compile(rb"#*")


class Interpolation(NamedTuple):
    start: int  # bytes
    end: int
    arguments: list[int]


def interpolations_in(tree: Tree, node: int) -> list[Interpolation]:
    found: list[Interpolation] = []
    for child in tree.children[node]:
        if tree.kinds[child] == "\\(":
            found.append(Interpolation(tree.starts[child], tree.ends[child], []))
        elif found and tree.kinds[child] == "interpolated_expression":
            found[-1].arguments.append(child)
        elif found and tree.kinds[child] == ")":
            found[-1] = found[-1]._replace(end=tree.ends[child])
    return found


def texts_of(tree: Tree, node: int) -> list[str]:
    """What stands before, between and after the interpolations."""
    quotes = 3 if tree.kinds[node] == "multi_line_string_literal" else 1
    closing = _HASHES.match(tree.text, tree.ends[node])
    hashes = len(closing[0]) if closing else 0  # of a raw string, which the parser was shown without them
    start, written = tree.starts[node] + quotes, []
    for interpolation in interpolations_in(tree, node):
        written.append(tree.text[start : interpolation.start - hashes])
        start = interpolation.end
    written.append(tree.text[start : tree.ends[node] - quotes])
    text = _GAP.join(piece.decode(errors="replace") for piece in written)
    if quotes == 3:  # the closing quotes say how far each line is indented
        lines, _, indent = text.replace("\r", "").rpartition("\n")
        text = lines.replace(f"\n{indent}", "\n").removeprefix("\n") if not indent.strip() else text
    return [piece if hashes else string_value(f'"""{piece}"""') for piece in text.split(_GAP)]


def string_literal(walk: Walk, node: int) -> Visit:
    """An interpolation with a label or several arguments, such as `\\(bind: x)`, is a step of its own."""
    tree, pieces = walk.tree, []
    for _, _, arguments in interpolations_in(tree, node):
        values = []
        for argument in arguments:
            values.append((yield argument))
        if arguments[1:] or (arguments and tree.of_kind(arguments[0], "value_argument_label")):
            values = [walk.emit("interpolation", arguments[0], *values)]
        pieces.append(next(iter(values), None))
    return walk.emit("interpolate", node, *pieces) if pieces else walk.constant("string", node)
