"""The analyzer as one of a scan's checkers."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from typing import Any

from poem.frontend.job import Job
from poem.frontend.pool import core_count
from poem.frontend.syntax.source import Source
from poem.program.c.include_folders import HeaderSearch
from poem.support.errors import CompileError, PoemError, with_path
from poem.support.progress import progress
from poem.tasks.scan.analyzer.attributes import attribute_edits, no_return_attributes, ownership_attributes
from poem.tasks.scan.analyzer.cache import AnalyzerCache
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.imports import Importer
from poem.tasks.scan.analyzer.mending import Outcome, Request, analyse_mended
from poem.tasks.scan.analyzer.reports import Reporter, gaps_in
from poem.tasks.scan.analyzer.switches import constant_globals, decided_tests
from poem.tasks.scan.analyzer.unit import Unit
from poem.tasks.scan.engine.checker import Checker, WholeProgram
from poem.tasks.scan.findings import Finding, Gap

_LANGUAGES = ("c", "cpp")


class _Project:
    def __init__(self, whole: WholeProgram) -> None:
        jobs = [job for job in whole.jobs if job.language in _LANGUAGES]
        self._cache = AnalyzerCache()
        self.files = list(self._read(jobs, whole))
        search = HeaderSearch(jobs)
        self._completed = {
            file: search.completed(replace(file.job, code=file.source.text.decode(errors="surrogateescape")))
            for file in self.files
            if file.functions
        }
        self._attributes = no_return_attributes(whole.program) | ownership_attributes(whole.libraries["c"].entries)
        self._constants = constant_globals([file.reading.switches for file in self.files])
        self._importer = Importer(self.files, self._attributes)
        self._edits = cache(self._find_edits)

    def analysed(self, host: File) -> tuple[Unit, Outcome]:
        imports = self._importer.imports(host)
        unit = Unit(host, imports, self._edits)
        job, headers = self._completed[host]
        inferred = (flag for file in imports for flag in self._completed[file][0].flags[len(file.job.flags) :])
        folders = [flag for flag in dict.fromkeys(inferred) if flag.startswith("-idirafter") and flag not in job.flags]
        request = Request(replace(job, flags=(*job.flags, *folders)), unit.text, list(unit.insertions()), unit.donors)
        try:
            return unit, self._cache.outcome(request, headers, analyse_mended)
        except CompileError as error:
            return unit, Outcome([], [], [], [], str(error))

    def _read(self, jobs: Sequence[Job], whole: WholeProgram) -> Iterator[File]:
        for job in jobs:
            try:
                source = Source(job.read())
                yield File(job, source, self._cache.reading(job, source.text))
            except (OSError, PoemError) as error:
                if job.language == "cpp":  # that of a C file was reported when the program was loaded
                    whole.on_error(with_path(job.path, error))

    def _find_edits(self, file: File) -> list[Edit]:
        decided = decided_tests(file.reading.switches, self._constants)
        constants = [Edit(start, value, len(name)) for start, name, value in decided]
        edits = [*attribute_edits(file, self._attributes), *constants, *file.reading.edits]
        return sorted(edits, key=lambda edit: edit.start)


def _judge(_: Mapping[str, Any], whole: WholeProgram) -> list[Finding]:
    project = _Project(whole)
    by_path = {file.real_path: file for file in project.files}
    # The longest first, so that no core is left alone with one at the end.
    hosts = sorted((file for file in project.files if file.functions), key=lambda file: -len(file.source.text))
    findings: list[Finding] = []
    threads = ThreadPoolExecutor(whole.workers or core_count())
    try:
        with progress("following paths", len(hosts)) as advance:
            for unit, outcome in threads.map(project.analysed, hosts):
                advance("")
                path, failure = unit.host.path, f"Clang's analyzer left it out: {outcome.failure}"
                if not outcome.failure:
                    findings += Reporter(unit, outcome, by_path).findings()
                    whole.gaps.extend(gaps_in(unit, outcome))
                elif unit.host.job.language == "cpp":
                    whole.on_error(PoemError(f"{path}: {failure}"))
                else:
                    whole.gaps.extend(Gap(path, function.name, failure) for function in unit.host.functions)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return _surest(findings)


def _surest(findings: Sequence[Finding]) -> list[Finding]:
    """A warning and the analyzer may see one flaw, and several files may lead to it."""
    best: dict[tuple[str, int, int], Finding] = {}
    for finding in sorted(findings, key=lambda finding: (-finding.score, len(finding.trace), finding)):
        sink = finding.trace[-1]
        family = 787 if 121 <= finding.cwe <= 127 else finding.cwe
        best.setdefault((sink.path, sink.line, family, *[finding.subject] * (family in (401, 775))), finding)
    return list(best.values())


CLANG_ANALYZER = Checker("Clang's analyzer", _LANGUAGES, lambda _: None, _judge)
