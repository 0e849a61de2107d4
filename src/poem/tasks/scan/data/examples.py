"""Tables of vulnerable and safe functions, in the form that `import`, `mine` and `generate` write."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import compress

from poem.experiment.tables import cells
from poem.experiment.tables.corpus import graphs_by_job
from poem.experiment.tables.table import Table, TableSource, read_table
from poem.frontend.job import Job
from poem.graph.program import ProgramGraph
from poem.learn.samples import Sample, Samples
from poem.support.errors import NoGraphs, OnError, PoemError, warn
from poem.support.files import checksum
from poem.tasks.scan.data.juliet import without_leaks
from poem.tasks.scan.data.juliet_groups import flaw_pattern
from poem.tasks.scan.data.layouts import LANGUAGES
from poem.tasks.scan.data.top_25 import TOP_25_OF

SAFE, VULNERABLE = "safe", "vulnerable"
JULIET, GENERATED, REAL = "juliet", "generated", "real"
PLANTED, SNIPPET, UNTOUCHED = _FROM_PROJECTS = ("planted", "snippet", "untouched")  # tested by whole projects
_LINE_NUMBER = re.compile(r"(?<![.\d])\d{1,9}")
_OPTIONAL = ("id", "language", "cwe", "group", "pair", "source", "kind", "lines")


@dataclass(frozen=True)
class LabelledFunction:
    id: str
    language: str
    code: str
    flawed: bool
    cwe: str | None  # of the top 25; a safe function has that of its twin
    group: str
    pair: str | None
    origin: str  # how it got its label: JULIET, PLANTED and so on
    kind: str | None  # of a planted flaw
    lines: tuple[int, ...]  # where the flaw is, if that is known


@dataclass(frozen=True)
class Example(LabelledFunction):
    graph: ProgramGraph
    key: str


@dataclass(frozen=True, kw_only=True)
class ExampleSample(Sample):
    example: Example


def read_functions(tables: Sequence[TableSource], language: str | None = None) -> list[LabelledFunction]:
    """Rows in other languages, such as C++, are counted in a warning and left out."""
    functions, others = [], Counter[str]()
    for source in tables:
        for function in _functions(read_table(source, ("code", "label", *_OPTIONAL)), language):
            if function.language not in LANGUAGES:
                others[function.language] += 1
            elif language in (None, function.language):
                functions.append(function)
    for name, count in others.items():
        warn(f"left out {count} rows in {name}, which the scanner does not read")
    return _with_changed_lines(functions)


def bucket(group: str, count: int) -> int:
    return int(checksum(group.encode()), 16) % count


def split_for_test(examples: Sequence[Example]) -> tuple[list[Example], list[Example], int]:
    """Training rows; test rows, a fifth of the groups; and how many of those were dropped as copies of the first."""
    held = [example.origin not in _FROM_PROJECTS and bucket(example.group, 5) == 0 for example in examples]
    train = [example for example, is_held in zip(examples, held, strict=True) if not is_held]
    seen = {example.key for example in train}
    test = [example for example in compress(examples, held) if example.key not in seen]
    return train, test, sum(held) - len(test)


def with_graphs(functions: Sequence[LabelledFunction], workers: int | None, on_error: OnError) -> list[Example]:
    """By the `source` route: a scan builds nothing, and a compiler's clean-up would erase some flaws."""
    jobs = [Job(function.language, code=function.code, ir="source") for function in functions]
    built, examples = graphs_by_job(zip(jobs, (function.id for function in functions), strict=True), workers), []
    for function, job in zip(functions, jobs, strict=True):
        if isinstance(outcome := built[job], PoemError):
            on_error(PoemError(f"{function.id}: {outcome}"))
        else:
            examples += [Example(**vars(function), graph=graph, key=key) for graph, key in outcome]
    if not examples:
        raise NoGraphs("no input gave a graph")
    return examples


def as_samples(examples: Sequence[Example]) -> Samples:
    def sample(example: Example) -> Sample:
        label, job = VULNERABLE if example.flawed else SAFE, Job(example.language, code=example.code)
        graph, key = example.graph, example.key
        return ExampleSample(graph, key, {"id": example.id}, label=label, group=example.group, job=job, example=example)

    return Samples(tuple(map(sample, examples)))


def _functions(table: Table, language: str | None) -> Iterator[LabelledFunction]:
    columns = {name: table.cells(name) if table.find(name) else [None] * len(table.rows) for name in _OPTIONAL}
    for name in ("group", "pair"):  # two spellings of a group could fall on two sides of a split
        if table.find(name):
            columns[name] = cells.one_spelling([" ".join(text.split()) for text in cells.texts(table, name)])
    labels = cells.is_vulnerable(table, "label")
    for index, (code, flawed) in enumerate(zip(cells.code(table, "code"), labels, strict=True)):
        text = {name: cells.as_text(column[index]).strip() for name, column in columns.items()}
        written_in, source = text["language"].lower() or language, text["source"].lower()
        if not written_in:
            raise table.error(index, "no language; give --language or a language column")
        origin = next((name for name in (JULIET, GENERATED, *_FROM_PROJECTS) if source.startswith(name)), REAL)
        name, number = text["id"] or f"{table.name}, row {index + 1}", re.search(r"[1-9]\d*", text["cwe"])
        group = text["group"] or text["pair"] or name
        yield LabelledFunction(
            id=name,
            language=written_in,
            code=without_leaks(code, written_in) if origin == JULIET and written_in in LANGUAGES else code,
            flawed=flawed,
            cwe=TOP_25_OF.get(f"CWE-{number[0]}") if number else None,
            group=flaw_pattern(group) if origin == JULIET else group,
            pair=text["pair"] or None,
            origin=origin,
            kind=text["kind"] or None,
            lines=tuple(map(int, _LINE_NUMBER.findall(text["lines"]))),
        )


def _with_changed_lines(functions: Sequence[LabelledFunction]) -> list[LabelledFunction]:
    """A real flaw is taken to lie where its fix changed the code."""
    fixed = {row.pair: row.code for row in functions if row.origin == REAL and row.pair and not row.flawed}
    return [
        replace(row, lines=changed_lines(row.code, fixed[row.pair]))
        if row.flawed and not row.lines and row.pair in fixed
        else row
        for row in functions
    ]


def changed_lines(before: str, after: str) -> tuple[int, ...]:
    """The lines of `before` that a fix changed, or that stand next to those it added."""
    old, new = (
        [(n, " ".join(line.split())) for n, line in enumerate(code.split("\n"), 1) if line.strip()]
        for code in (before, after)
    )
    matcher = SequenceMatcher(None, [text for _, text in old], [text for _, text in new], autojunk=False)
    changed = (
        old[start:end] or old[max(start - 1, 0) : start + 2]
        for action, start, end, _, _ in matcher.get_opcodes()
        if action != "equal"
    )
    return tuple(sorted({number for lines in changed for number, _ in lines}))
