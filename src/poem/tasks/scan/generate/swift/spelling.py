"""Spells a template's checks, strings and results as Swift, in one of several styles."""

import re
from random import Random
from typing import NamedTuple

from poem.tasks.scan.generate.swift.frame import FunctionFrame
from poem.tasks.scan.generate.template import Line

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_CHECKS = ("guard ", "if ")
_COMPARISON = re.compile(r" (==|!=|<=|>=|<|>) ")
_HOLE = re.compile(r"\{([^{}]+)\}")


class Style(NamedTuple):
    check: str
    string: str
    one_line_exits: bool
    indent: str


def draw_style(random: Random) -> Style:
    return Style(
        check=random.choice(("guard", "guard", "guard", "if-not", "if")),
        string=random.choice(("interpolate", "interpolate", "interpolate", "+", "+", "+=", "format", "joined")),
        one_line_exits=random.random() < 0.5,
        indent=random.choice(("    ", "    ", "  ", "\t")),
    )


def spelled(lines: list[Line], frame: FunctionFrame, style: Style) -> list[Line]:
    spelt: list[Line] = []
    depth = left_open = 0
    for line in lines:
        text = _with_strings(line.text, style.string)
        keyword, _, rest = text.partition(" ")
        if keyword == "give":
            text = frame.give.replace("$given", rest)
        elif keyword == "require" and style.check == "if" and depth == 0:
            text, left_open = f"if {rest} {{", left_open + 1
        elif keyword == "require":
            text = _early_exit(rest, style)
        for part in filter(None, text.replace("$exit", frame.exit).splitlines()):
            is_added = rest not in part if keyword == "give" else keyword == "require" and not part.startswith(_CHECKS)
            spelt.append(Line(part, "" if is_added else line.mark))
        depth += line.depth_change
    return spelt + [Line("}")] * left_open


def indented(lines: list[Line], style: Style) -> str:
    depth, code = 0, ""
    for line in lines:
        code += f"{style.indent * (depth - line.text.startswith(('}', 'case ', 'default:')))}{line.text}\n"
        depth += line.depth_change
    return code


def _early_exit(condition: str, style: Style) -> str:
    gap = " " if style.one_line_exits else "\n"
    binds = re.search(r"\b(let|var) ", condition)
    if style.check == "if-not" and not binds:
        return f"if {_negated(condition)} {{{gap}$exit{gap}}}"
    if "{" not in condition and "||" not in condition:
        condition = condition.replace(" && ", ", ")
    return f"guard {condition} else {{{gap}$exit{gap}}}"


def _negated(condition: str) -> str:
    if "{" in condition or "||" in condition:
        return f"!({condition})"

    def opposite(term: str) -> str:
        if _COMPARISON.search(term):
            return _COMPARISON.sub(lambda found: f" {_OPPOSITES[found[1]]} ", term, count=1)
        return term[1:] if term.startswith("!") else f"!{term}"

    return " || ".join(map(opposite, condition.split(" && ")))


def _with_strings(text: str, way: str) -> str:
    declared = re.fullmatch(r"let (\S+) = `([^`]*)`", text)
    if way == "+=" and declared and len(terms := _terms(declared[2])) > 1:
        return f"var {declared[1]} = " + f"\n{declared[1]} += ".join(terms)
    return re.sub(r"`([^`]*)`", lambda found: _string(found[1], way), text)


def _terms(content: str) -> list[str]:
    return [piece if index % 2 else f'"{piece}"' for index, piece in enumerate(_HOLE.split(content)) if piece]


def _string(content: str, way: str) -> str:
    holes = _HOLE.findall(content)
    if not holes or way == "interpolate":
        return '"' + _HOLE.sub(r"\\(\1)", content) + '"'
    if way == "format":
        return f'String(format: "{_HOLE.sub("%@", content.replace("%", "%%"))}", {", ".join(holes)})'
    if way == "joined":
        return f"[{', '.join(_terms(content))}].joined()"
    return " + ".join(_terms(content))
