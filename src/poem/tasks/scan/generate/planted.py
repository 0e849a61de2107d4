"""A labelled table from real source trees: their functions as they are, and twins with a planted flaw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.project import JobMaker
from poem.frontend.syntax.source import Source
from poem.support.errors import OnError, PoemError, with_path
from poem.support.progress import progress
from poem.tasks.scan.data.rows import FlawCase, FlawRow
from poem.tasks.scan.generate.flaws.planting import KINDS, plant
from poem.tasks.scan.generate.snippets.twins import DIALECTS, snippet_twins

_MAX_PLANTED_LENGTH, _MAX_HOST_LENGTH = 6000, 1200  # characters
_SNIPPETS_IN_KINDS = 5  # a project gets as many snippets as flaws of this many kinds


class _Found(NamedTuple):
    language: str
    path: str
    function: str
    line: int
    code: str


def planted_rows(
    folder: Path, language: str | None, most_of_a_kind: int, seed: int, on_error: OnError
) -> Iterator[FlawRow]:
    """In the columns of docs/flaw-data.md. `most_of_a_kind` bounds the flaws of each kind in each language."""
    project, random = folder.resolve().name, Random(seed)
    jobs = JobMaker(Job("c", ir="source")).for_paths([folder], language, on_error, tuple(KINDS))
    functions = list(_functions(jobs, folder, on_error))
    random.shuffle(functions)  # so that a kind's quota is not filled from the first files alone
    counts = Counter[tuple[str, str]]()
    with progress(project, len(functions)) as advance:
        for found in functions:
            name = f"{project}/{found.path}:{found.line}"
            origin = FlawCase(name, found.language, None, project, project, "untouched")
            yield _annotated(origin.single(found.code, 0), found.function, None, [])
            kinds = [kind for kind in KINDS[found.language] if counts[found.language, kind] < most_of_a_kind]
            if kinds and len(found.code) <= _MAX_PLANTED_LENGTH:
                for flaw in plant(found.code, found.language, kinds, random):
                    counts[found.language, flaw.kind] += 1
                    twin = replace(origin, name=f"{name}/{flaw.kind}", cwe=flaw.cwe, source="planted")
                    yield _annotated(twin.half(flaw.flawed, 1), found.function, flaw.kind, [flaw.line])
                    yield _annotated(twin.half(flaw.safe, 0), found.function, flaw.kind, [])
            advance("")
    yield from _snippet_rows(project, functions, _SNIPPETS_IN_KINDS * most_of_a_kind, random)


def _snippet_rows(project: str, functions: Sequence[_Found], most: int, random: Random) -> Iterator[FlawRow]:
    for language in DIALECTS:
        hosts = [host.code for host in functions if host.language == language and len(host.code) <= _MAX_HOST_LENGTH]
        for number, (family, twins) in enumerate(snippet_twins(hosts, language, min(most, len(hosts)), random), 1):
            name = f"{project}/snippet-{language}-{number}"
            origin = FlawCase(name, language, family.cwe, project, project, "snippet")
            yield _annotated(origin.half(twins.flawed, 1), None, family.name, twins.lines)
            yield _annotated(origin.half(twins.safe, 0), None, family.name, [])


def _annotated(row: FlawRow, function: str | None, kind: str | None, lines: list[int]) -> FlawRow:
    return row | {"function": function, "kind": kind, "lines": lines}


def _functions(jobs: Sequence[Job], folder: Path, on_error: OnError) -> Iterator[_Found]:
    for job in jobs:
        path = Path(str(job.path))
        try:
            if job.language not in KINDS:
                raise PoemError(f"not a {' or '.join(KINDS)} file")
            source = Source(job.read())
        except (PoemError, OSError) as error:
            on_error(with_path(path, error))
            continue
        name = path.relative_to(folder).as_posix() if folder.is_dir() else path.name
        for function in grammar_of(job.language).outline(source.text).functions:
            code = source.text[function.start : function.end].decode(errors="replace")
            yield _Found(job.language, name, function.name, source.lines_at([function.start])[0], code)
