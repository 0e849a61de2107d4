"""NIST's Juliet suite, without what gives its labels away."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError, check_choice, errors_of
from poem.support.progress import progress
from poem.tasks.scan.data.juliet_groups import flaw_pattern
from poem.tasks.scan.data.rows import FlawCase, FlawRow

# In the other flow variants the flaw spans functions or files.
_CASE_FILE = re.compile(r"(?P<family>CWE(?P<cwe>\d+)_\w+)_(?:0[1-9]|1[0-8]|3[124])\.(?P<language>c|java)")
_CASE_FUNCTION = re.compile(r"(?:CWE\w+_)?(bad|good(?:G2B|B2G|\d)\d*)")

_MODIFIERS = {"c": re.compile(r"\bstatic\b[ \t]*"), "java": re.compile(r"\b(?:static|private|public)\b[ \t]*")}
_LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_VERDICT = r"[bB]ad|BAD|[gG]ood|GOOD|[cC][wW][eE]_?\d+"  # not `bAd`, as in `subAddress`
_TOKEN = re.compile(rf"(/\*.*?\*/|//[^\n]*)|({_LITERAL})|\b(?=[A-Za-z_])\w*?(?:{_VERDICT})\w*", re.DOTALL)
_VERDICT_IN_TEXT = re.compile(rf"(\\.)|{_VERDICT}|Benign, fixed string")
_LIBRARY_NAME = re.compile(r"Bad\w+Exception|EBAD[A-Z]+|IsBad\w+Ptr[AW]?|(?:SC|HTTP|ERROR|NTE)_BAD_\w+")
_PRINTERS = ("printLine(", "printWLine(L", "IO.writeLine(")

_NEVER = r"0|false|(?:\w+\.)?\w+(?:(?<!Or)False|_FALSE)(?:\(\))?|(?:5|(?:\w+\.)?\w+(?:Five|_FIVE)) *!= *5"
_DEAD_THEN = re.compile(rf"if\s*\((?P<test>{_NEVER})\)(?P<gap>\s*\{{(?P<dead>[^{{}}]*)\}}\s*else\s*)\{{")
_DEAD_CASE = re.compile(
    r"switch\s*\((?P<test>5|8)\)\s*\{(?P<gap>\s*case (?P<case>6|7):(?P<dead>[^{}:]*?break;)\s*)default:"
)
_OPPOSITES = {"0": "1", "false": "true", "False": "True", "FALSE": "TRUE", "!=": "=="}
_NEGATION = re.compile(r"\A0\Z|\Afalse\Z|False|FALSE|!=")
_BRACE = re.compile(rf"{_LITERAL}|[{{}}]")


def read_tree(folder: Path, language: str | None = None) -> list[FlawRow]:
    """The functions of every test case under `folder`, in the common row form."""
    names = ((path, _CASE_FILE.fullmatch(path.name)) for path in sorted(folder.rglob("CWE*")))
    # By name, because a build folder may hold a second copy.
    cases = {name[0]: (path, name) for path, name in names if name and language in (None, name["language"])}
    rows: list[FlawRow] = []
    with progress("Reading Juliet", len(cases)) as advance:
        for path, name in cases.values():
            with errors_of(path):
                rows += _case_rows(path, name)
            advance("")
    if not rows:
        raise PoemError(f"{folder}: no Juliet test case in {language or 'C or Java'}, named like CWE121_..._01.c")
    return rows


def _case_rows(path: Path, name: re.Match[str]) -> Iterator[FlawRow]:
    language, suite = name["language"], f"juliet-{name['language']}"
    cwe, group = f"CWE-{name['cwe']}", flaw_pattern(f"{suite}/{name['family']}")
    origin = FlawCase(f"{suite}/{path.stem}", language, cwe, group, suite, f"juliet_{language}")
    text = Source(path.read_bytes()).text
    functions = grammar_of(language).outline(text).functions
    labelled_by_name = {function.name for function in functions if re.search(_VERDICT, function.name)}
    for function in functions:
        if not (case := _CASE_FUNCTION.fullmatch(function.name)):
            continue
        code = text[function.start : function.end].decode(errors="replace").replace("\r\n", "\n")
        if labelled_by_name.intersection(token[0] for token in _TOKEN.finditer(code)) - {function.name}:
            continue  # its flaw or its fix is in a helper
        row = origin.half(without_leaks(code, language), int(case[1] == "bad"))
        yield row | {"id": f"{origin.name}/{case[1]}"}


def without_leaks(code: str, language: str) -> str:
    """One Juliet function, with the same behaviour on the same lines, and no hint of its label in names or text."""
    check_choice("Juliet language", language, _MODIFIERS)
    unused = (name for number in count(1) if (name := f"name{number}") not in code)
    renamed: dict[str, str] = {}

    def neutral(token: re.Match[str]) -> str:
        text, comment, literal = token[0], token[1], token[2]
        if comment:
            return _line_breaks(comment) or " "
        if literal:
            # Messages such as "data value is too large" stand only beside the checks of safe functions.
            is_message = code.endswith(_PRINTERS, 0, token.start()) and code.startswith(")", token.end())
            return '"text"' if is_message else _VERDICT_IN_TEXT.sub(lambda word: word[1] or "text", literal)
        if text not in renamed:
            renamed[text] = text if _LIBRARY_NAME.fullmatch(text) else next(unused)
        return renamed[text]

    head, parenthesis, rest = _TOKEN.sub(neutral, code).partition("(")
    return _live_branches_first(_MODIFIERS[language].sub("", head) + parenthesis + rest)


def _live_branches_first(code: str) -> str:
    """Only safe functions open with a branch that never runs. Turn it into the form that both labels have."""
    while found := _DEAD_THEN.search(code) or _DEAD_CASE.search(code):
        end = _closing_brace(code, found.end())
        if end is None:
            break
        dead, gap = " ".join(found["dead"].split()), _line_breaks(found["gap"])
        if found.re is _DEAD_CASE:
            test, opening, closing = found["case"], f"{gap}case {found['case']}:", f"default: {dead} }}"
        else:
            test, opening = _NEGATION.sub(lambda word: _OPPOSITES[word[0]], found["test"]), gap + "{"
            # Java needs its `else { data = 0; }`, and has it under both labels. A dead message it has not.
            closing = "}" if dead.startswith(_PRINTERS) else f"}} else {{ {dead} }}"
        before, between = code[: found.start("test")], code[found.end("test") : found.start("gap")]
        code = before + test + between + opening + code[found.end() : end] + closing + code[end + 1 :]
    return code


def _closing_brace(code: str, inside: int) -> int | None:
    depth = 1
    for token in _BRACE.finditer(code, inside):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.start()
    return None


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")
