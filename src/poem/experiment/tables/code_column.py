"""A table's code: whether each cell is text, a path or a graph, and in which language."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from poem.experiment.tables import cells
from poem.experiment.tables.table import Table
from poem.frontend.discovery import language_of
from poem.frontend.job import LLVM, Job
from poem.frontend.languages import LANGUAGES, language_named
from poem.frontend.project import JobMaker
from poem.graph.program import ProgramGraph
from poem.support.errors import PoemError, warn

_COMMENT_OR_STRING = re.compile(r"""/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?""", re.DOTALL)
_KERNEL = re.compile(r"\b(?:__kernel\b|kernel\s+void\b)")
_NOT_C = re.compile(
    r"(?:^|[;{}])[ \t]*(?:func\s+\w+\s*[(<]|(?:public|private|protected|import|package)[ \t]+\w"
    r"|class\s+\w+[^;(]{0,200}\{)",
    re.MULTILINE,
)
_NOT_IN_A_PATH = re.compile(r"[\0\n\ud800-\udc7f\udd00-\udfff]")
_SIGN_OF_CODE = re.compile(r"[;{(=]")


def jobs_of(
    table: Table, column: str | None, maker: JobMaker, language: str | None, default: str | None
) -> Iterator[Job | ProgramGraph]:
    """`language` overrides what the table says, and `default` serves where it says nothing."""
    column = column or table.find("code") or table.find("path")
    if column is None:
        raise table.lacks("code", "path")
    if isinstance(table.cells(column)[0], ProgramGraph):
        yield from cells.graphs(table, column)
        return
    texts = cells.code(table, column)
    holds_paths = table.find(column) == table.find("path") or all(map(_names_a_file, filter(None, texts)))
    paths = texts if holds_paths else _optional(table, "path")
    for index, (text, path, cell) in enumerate(zip(texts, paths, _optional(table, "language"), strict=True)):
        stated, by_name = language or language_named(cell), language_of(Path(path.strip()))
        if stated and stated not in (*LANGUAGES, LLVM):
            raise table.error(index, f"the language {stated!r} is not one of {', '.join(LANGUAGES)}, {LLVM}")
        if holds_paths and text.strip():
            yield _for_path(table, index, text.strip(), maker, stated or (None if by_name else default))
        else:
            yield maker.for_code(text, stated or by_name or _guess(table, index, text, default))
    if not holds_paths:
        _warn_of_prose(table, column, texts)


def _for_path(table: Table, index: int, text: str, maker: JobMaker, language: str | None) -> Job:
    if _NOT_IN_A_PATH.search(text):
        raise table.error(index, f"{text[:40]!r} is not a path")
    try:
        return maker.for_file(table.folder / text.replace("\\", "/"), language)  # as Windows writes it
    except PoemError as error:
        raise table.error(index, str(error)) from error


def _optional(table: Table, column: str) -> list[str]:
    return cells.texts(table, column) if table.find(column) else [""] * len(table.rows)


def _names_a_file(text: str) -> bool:
    return "\n" not in text.strip() and language_of(Path(text.strip())) is not None and ";" not in text


def _guess(table: Table, index: int, text: str, default: str | None) -> str:
    if default in (None, "c", "opencl"):
        code = _COMMENT_OR_STRING.sub(" ", text)
        if _KERNEL.search(code):
            return "opencl"
        if _NOT_C.search(code):
            raise table.error(index, "this does not look like C; give --language or a language column")
    return default or "c"


def _warn_of_prose(table: Table, column: str, texts: Sequence[str]) -> None:
    odd = [index for index, text in enumerate(texts) if text.strip() and not _SIGN_OF_CODE.search(text)]
    if odd:
        cause = f"{column} is {texts[odd[0]][:40]!r}, which does not look like code ({len(odd)} such rows)"
        warn(table.error(odd[0], cause))
