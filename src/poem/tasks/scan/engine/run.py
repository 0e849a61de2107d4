"""From source files to all that the checkers find in them."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.job import Job
from poem.program.loading import load_program
from poem.support.collector import collector_paused
from poem.support.errors import OnError, PoemError, warn
from poem.support.progress import progress
from poem.tasks.scan.engine.checker import Checker, WholeProgram
from poem.tasks.scan.engine.pool import answers
from poem.tasks.scan.engine.registry import checkers_for
from poem.tasks.scan.engine.summarising import Setting, UnitSummaries, unpacked
from poem.tasks.scan.engine.survey import whole_program_facts
from poem.tasks.scan.findings import Finding, Gap
from poem.tasks.scan.library.entries import Entry
from poem.tasks.scan.library.lookup import Library
from poem.tasks.scan.library.reading import included_entries


class Analysis(NamedTuple):
    findings: list[Finding]  # of any score; several checkers may report one flaw
    gaps: list[Gap]


def analyse(
    jobs: Sequence[Job],
    own_entries: Sequence[Entry] = (),
    workers: int | None = None,
    on_error: OnError = warn,
    least_score: float = 0,
) -> Analysis:
    """The jobs are of C, C++, Java and Swift files. `own_entries` are the project's models."""
    program = load_program([job for job in jobs if job.language != "cpp"], workers, on_error)
    languages = {"c" if job.language == "cpp" else job.language for job in jobs}
    entries = {language: [*included_entries(language), *own_entries] for language in languages}
    gaps = [Gap(index.path, "", note) for index in program.indexes for note in index.notes]
    libraries = {language: Library(listed) for language, listed in entries.items()}
    whole = WholeProgram(program, jobs, libraries, workers, on_error, gaps, least_score)
    with collector_paused():
        facts = whole_program_facts(_per_unit(whole, "surveying", None, lambda _: True), program.indexes)

        def is_current(stored: UnitSummaries) -> bool:
            return all(facts.get(key) == value for key, value in stored.assumed.items())

        checkers = checkers_for({job.language for job in jobs}, least_score)
        summaries: dict[str, dict[str, Any]] = {checker.name: {} for checker in checkers}
        asked = f"{list(summaries)} {_spelt(own_entries)}"
        for unit in _per_unit(whole, "analysing", Setting(entries, facts, least_score), is_current, asked):
            gaps += unit.gaps
            for name, by_symbol in unit.summaries.items():
                summaries[name] |= by_symbol
        return Analysis(sorted(_judged(checkers, summaries, whole)), sorted(set(gaps)))


def _spelt(entries: Sequence[Entry]) -> str:
    return ascii(
        [(type(entry).__name__, *(getattr(value, "pattern", value) for _, value in entry)) for entry in entries]
    )


def _per_unit(
    whole: WholeProgram, title: str, setting: Setting | None, is_current: Callable[[Any], bool], asked: str = ""
) -> Iterator[Any]:
    """In the units' order, from the cache or else from the summarisers."""
    start = package_digest(("analysis", "program", "tasks/scan")) + f"{title} {asked}".encode()
    units, is_cached = whole.program.linked_units, all(job.cache for job in whole.jobs)
    entries = [cache_entry("scans", hashlib.sha256(start + unit.digest.encode()).hexdigest()) for unit in units]
    results = {}
    for number, entry in enumerate(entries if is_cached else ()):
        if (stored := read_entry(entry)) and is_current(result := unpacked(stored)):
            results[number] = result
    misses = [number for number in range(len(units)) if number not in results]
    replies = answers([units[number] for number in misses], setting, whole.workers)
    with closing(replies), progress(title, len(misses)) as advance:
        for number, reply in zip(misses, replies, strict=True):
            advance("")
            if isinstance(reply, PoemError):
                whole.on_error(reply)
                continue
            results[number] = unpacked(reply)
            if is_cached:
                write_entry(entries[number], reply)
    return (results[number] for number in sorted(results))


def _judged(
    checkers: Sequence[Checker], summaries: dict[str, dict[str, Any]], whole: WholeProgram
) -> Iterator[Finding]:
    """The first checker waits for other programs, so the rest run beside it, and it stays where Ctrl-C arrives."""
    thread = ThreadPoolExecutor(1)
    try:
        rest = thread.map(lambda checker: list(checker.judge(summaries[checker.name], whole)), checkers[1:])
        for checker in checkers[:1]:
            yield from checker.judge(summaries[checker.name], whole)
        for findings in rest:
            yield from findings
    finally:
        thread.shutdown(wait=False, cancel_futures=True)
