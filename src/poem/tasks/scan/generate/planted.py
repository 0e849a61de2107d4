"""A labelled table from real source trees: their functions as they are, and twins with a planted flaw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.project import JobMaker, OnError
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError, describe
from poem.support.progress import progress
from poem.tasks.scan.generate.flaws.planting import KINDS, plant
from poem.tasks.scan.generate.snippets.twins import DIALECTS, snippet_twins

_LONGEST_TO_PLANT_IN, _LONGEST_HOST = 6000, 1200  # characters
_SNIPPETS_IN_KINDS = 5  # a project gets as many snippets as flaws of this many kinds


class _Found(NamedTuple):
    language: str
    path: str
    function: str
    line: int
    code: str


def planted_rows(
    folder: Path, language: str | None, most_of_a_kind: int, seed: int, on_error: OnError
) -> Iterator[dict[str, Any]]:
    """In the columns of docs/flaw-data.md. `most_of_a_kind` bounds the flaws of each kind in each language."""
    project, random = folder.resolve().name, Random(seed)
    jobs = JobMaker(Job("c", ir="source")).for_paths([folder], language, on_error, tuple(KINDS))
    functions = list(_functions(jobs, folder, on_error))
    random.shuffle(functions)  # so that a kind's quota is not filled from the first files alone
    counts = Counter[tuple[str, str]]()
    with progress(project, len(functions)) as advance:
        for found in functions:
            name = f"{project}/{found.path}:{found.line}"
            row = {"id": name, "language": found.language, "code": found.code, "label": 0, "cwe": None}
            row |= {"group": project, "pair": None, "project": project, "source": "untouched"}
            row |= {"function": found.function, "kind": None, "lines": []}
            yield row
            kinds = [kind for kind in KINDS[found.language] if counts[found.language, kind] < most_of_a_kind]
            if kinds and len(found.code) <= _LONGEST_TO_PLANT_IN:
                for one in plant(found.code, found.language, kinds, random):
                    counts[found.language, one.kind] += 1
                    pair = f"{name}/{one.kind}"
                    twin = row | {"cwe": one.cwe, "pair": pair, "source": "planted", "kind": one.kind}
                    yield twin | {"id": f"{pair}/1", "code": one.flawed, "label": 1, "lines": [one.line]}
                    yield twin | {"id": f"{pair}/0", "code": one.safe}
            advance("")
    yield from _snippet_rows(project, functions, _SNIPPETS_IN_KINDS * most_of_a_kind, random)


def _snippet_rows(project: str, functions: Sequence[_Found], most: int, random: Random) -> Iterator[dict[str, Any]]:
    for language in DIALECTS:
        hosts = [one.code for one in functions if one.language == language and len(one.code) <= _LONGEST_HOST]
        for number, (family, twins) in enumerate(snippet_twins(hosts, language, min(most, len(hosts)), random), 1):
            pair = f"{project}/snippet-{language}-{number}"
            row = {"id": f"{pair}/0", "language": language, "code": twins.safe, "label": 0, "cwe": family.cwe}
            row |= {"group": project, "pair": pair, "project": project, "source": "snippet"}
            row |= {"function": None, "kind": family.name, "lines": []}
            yield row | {"id": f"{pair}/1", "code": twins.flawed, "label": 1, "lines": twins.lines}
            yield row


def _functions(jobs: Sequence[Job], folder: Path, on_error: OnError) -> Iterator[_Found]:
    for job in jobs:
        path = Path(str(job.path))
        try:
            if job.language not in KINDS:
                raise PoemError(f"not a {' or '.join(KINDS)} file")
            source = Source(job.read())
        except (PoemError, OSError) as error:
            on_error(PoemError(f"{path}: {describe(error).removeprefix(f'{path}: ')}"))
            continue
        name = path.relative_to(folder).as_posix() if folder.is_dir() else path.name
        for function in grammar_of(job.language).outline(source.text).functions:
            code = source.text[function.start : function.end].decode(errors="replace")
            yield _Found(job.language, name, function.name, source.lines_at([function.start])[0], code)
