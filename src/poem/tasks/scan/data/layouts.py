"""The tables in which vulnerability data sets are published, as rows of one common form."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from poem.experiment.tables import cells
from poem.experiment.tables.cells import as_text, is_vulnerable
from poem.experiment.tables.table import Table, read_table
from poem.support.errors import PoemError, warn
from poem.tasks.scan.data.juliet import read_tree
from poem.tasks.scan.data.rows import FlawCase, FlawRow

LANGUAGES = ("c", "java", "swift")
CVE = re.compile(r"CVE-\d{4}-\d{4,}", re.IGNORECASE)

_HALVES = (
    ("func_before", "func_after"),
    ("func_src_before", "func_src_after"),
    ("code_before_change", "code_after_change"),
    ("before", "after"),
)
_EXPECTED = ("func", "target", "vul", *(column for halves in _HALVES for column in halves))
_CWE = re.compile(r"(?:CWE[-_ ]?|\A)0*([1-9]\d*)", re.IGNORECASE)
_COMMIT_LINK = re.compile(r"(?<![^/])([^/]+/[^/]+?)(?:/-)?/commit/([0-9a-f]+)")
_SUFFIX = re.compile(r"\.(\w+)\Z")
_MISSING = ("", "none", "null", "nan", "n/a", "na")  # as Python, R and spreadsheets write it


def import_rows(paths: Sequence[Path], language: str | None = None) -> list[FlawRow]:
    """From tables and folders of Juliet. With `language`, only the rows in it, and those that name none."""
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    rows: dict[str, FlawRow] = {}
    for path, stem in zip(paths, stems, strict=True):
        source = stem if stems.count(stem) == 1 else f"{path.absolute().parent.name}/{stem}"
        for row in read_tree(path, language) if path.is_dir() else _read_layout(path, source, language):
            if rows.setdefault(row["id"], row) is not row:
                raise PoemError(f"{path}: an earlier input has the id {row['id']} too; drop or rename one of them")
    return list(rows.values())


def _read_layout(path: Path, source: str, language: str | None) -> list[FlawRow]:
    table = read_table(path, _EXPECTED)
    halves = next((columns for columns in _HALVES if all(map(table.find, columns))), None)
    if not halves and not table.find("func"):
        raise table.lacks("func", *(" with ".join(columns) for columns in _HALVES))
    origins = list(_origins(table, source))
    rows = list(_before_and_after(table, origins, *halves) if halves else _one_a_row(table, origins))
    return _in_language(path, rows, language)


def _before_and_after(table: Table, origins: Sequence[FlawCase], before: str, after: str) -> Iterator[FlawRow]:
    flawed = is_vulnerable(table, "vul") if table.find("vul") else [True] * len(origins)
    for index, (old, new) in enumerate(zip(_code(table, before), cells.code(table, after), strict=True)):
        if not flawed[index] or old.split() == new.split():
            yield origins[index].single(old, 0)
        elif not new.strip():
            raise table.error(index, f"{after} is empty")
        else:
            yield from origins[index].pair(old, new)


def _one_a_row(table: Table, origins: Sequence[FlawCase]) -> Iterator[FlawRow]:
    code, labels = _code(table, "func"), list(map(int, is_vulnerable(table, "target")))
    if _is_paired(labels, origins):
        for index in range(0, len(code), 2):
            yield from origins[index].pair(code[index], code[index + 1])
    else:
        yield from map(FlawCase.single, origins, code, labels)


def _is_paired(labels: Sequence[int], origins: Sequence[FlawCase]) -> bool:
    """Nothing but their order marks PrimeVul's pairs. Most must agree on their CVE or commit, to rule out chance."""
    if labels != [1, 0] * (len(labels) // 2):
        return False
    agreeing = sum(first.group == second.group for first, second in zip(origins[::2], origins[1::2], strict=True))
    return 2 * agreeing > len(labels) // 2


def _origins(table: Table, source: str) -> Iterator[FlawCase]:
    numbers = _optional(table, "idx")
    if not all(numbers) or len(set(numbers)) < len(numbers):
        numbers = [str(number) for number in range(1, len(numbers) + 1)]
    for number, language, file, cwe, cve, commit, link, project in zip(
        numbers,
        _optional(table, "language", "lang"),
        _optional(table, "file_name"),
        _optional(table, "cwe", "cwe_id", "vul_type"),
        _optional(table, "cve", "cve_id"),
        _optional(table, "commit_id", "commit"),
        map(_COMMIT_LINK.search, _optional(table, "commit_link")),
        _optional(table, "project"),
        strict=True,
    ):
        name, weakness, record, suffix = f"{source}/{number}", _CWE.search(cwe), CVE.search(cve), _SUFFIX.search(file)
        if link:
            project, commit = project or link[1], commit or link[2]
        language = (language or (suffix[1] if suffix else "")).lower()
        yield FlawCase(
            name=name,
            language="c" if language in ("h", "c/c++") else language,
            cwe=f"CWE-{weakness[1]}" if weakness else None,
            group=record[0].upper() if record else commit.lower() or name,
            project=project or None,
            source=source,
        )


def _in_language(path: Path, rows: Sequence[FlawRow], asked: str | None) -> list[FlawRow]:
    counts = Counter(row["language"] for row in rows)
    wanted = ("", *([asked] if asked else LANGUAGES))
    others = ", ".join(f"{count:,} in {name[:20]}" for name, count in counts.most_common() if name not in wanted)
    kept = [row | {"language": row["language"] or asked or "c"} for row in rows if row["language"] in wanted]
    if not kept:
        raise PoemError(f"{path}: no function is in {' or '.join(wanted[1:])}; it has {others}")
    if others:
        warn(f"{path}: left out functions in other languages: {others}")
    if counts[""] and not asked:
        warn(f"{path}: {counts['']:,} functions name no language and are taken as C; --language sets it")
    return kept


def _optional(table: Table, *spellings: str) -> list[str]:
    """A list counts as its text, from which a pattern then takes the first CWE or CVE."""
    column = next(filter(table.find, spellings), None)
    texts = [as_text(cell).strip() for cell in table.cells(column)] if column else [""] * len(table.rows)
    return ["" if text.lower() in _MISSING else text for text in texts]


def _code(table: Table, column: str) -> list[str]:
    functions = cells.code(table, column)
    for index, code in enumerate(functions):
        if not code.strip():
            raise table.error(index, f"{column} is empty")
    return functions
