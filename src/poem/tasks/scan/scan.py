"""One scan, from the paths that the user gives to the functions with their findings."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.support.errors import OnError, PoemError
from poem.tasks.scan.baseline import Baseline, read_baseline
from poem.tasks.scan.engine.run import Analysis, analyse
from poem.tasks.scan.files.changes import changed_targets
from poem.tasks.scan.files.coverage import omissions
from poem.tasks.scan.files.listing import outlines
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Excludes, Target, find_targets, is_test_code, whole_project
from poem.tasks.scan.findings import Gap
from poem.tasks.scan.options import Options
from poem.tasks.scan.results import Scan
from poem.tasks.scan.settings import Project
from poem.tasks.scan.triage.flaws import IN_TEST_CODE, Flaw, merged
from poem.tasks.scan.triage.judging import Wanted, judge
from poem.tasks.scan.triage.repeats import without_repeats
from poem.tasks.scan.triage.scanned_file import ScannedFile
from poem.tasks.scan.weaknesses import SEVERITIES


def run_scan(paths: Sequence[Path], options: Options, project: Project, on_error: OnError) -> Scan:
    baseline = Baseline() if options.baseline is None else read_baseline(options.baseline)
    scanners = {}
    if options.model:  # it imports torch
        from poem.tasks.scan.detector.scanning import detected, scanners_by_language

        scanners = scanners_by_language(options.model)
    failures = _Failures(on_error)
    excludes = Excludes(options.exclude, project.scan.exclude, project.folder)
    selection = find_targets(paths, excludes, failures.add)
    asked, program = _scope(selection.targets, options, excludes, project)
    least = 0 if options.all else options.least_flagged
    tests = {target for target in program if target.is_test and target.language not in scanners}
    skipped = tests if least >= IN_TEST_CODE else set()  # no finding in them could be shown
    skipped_tests = [target.path for target in asked if target in skipped]
    asked, program = ([target for target in targets if target not in skipped] for targets in (asked, program))
    sources = Sources(program)
    failures.others = {str(target.path) for target in set(program).difference(asked)}

    maker = JobMaker(Job("c"), options.flags, options.compile_commands)
    jobs = [maker.for_file(target.path, target.language) for target in program if target.language not in scanners]
    run = partial(analyse, own_entries=project.entries, workers=options.jobs, on_error=failures.add, least_score=least)
    findings, gaps = _with_tests_apart(run, jobs, {str(target.path) for target in tests - skipped})
    flaws = list(merged(without_repeats(findings), sources, options.least_flagged))
    for language, scanner in scanners.items():
        own = [target for target in asked if target.language == language and _has_text(target, sources)]
        flaws += detected(own, scanner, options.threshold, options.jobs, failures.add)
    flaws = [flaw for flaw in flaws if options.all or flaw.findings[0].score >= flaw.threshold]

    files = _scanned_files(asked, flaws, sources, options, failures)
    gaps = _in_part(gaps, {target: files[target] for target in asked if target in files}, sources, options, failures)
    wanted = Wanted(frozenset(asked), options.severity or SEVERITIES[0], options.cwe)
    scanned = [target for target in asked if target in files and str(target.path) not in failures.whole_files]
    if failures.messages and not scanned:
        raise PoemError("no file could be scanned")
    reported = set(scanned)
    return Scan(
        sources,
        judge(flaws, files, sources, baseline, wanted),
        scanned,
        failures.messages,
        [gap for gap in gaps if sources.target(gap.path) in reported or not gap.path],
        selection.unread,
        selection.excluded,
        options.baseline is not None,
        project.name,
        skipped_tests,
    )


def _with_tests_apart(run: Callable[[Sequence[Job]], Analysis], jobs: Sequence[Job], tests: set[str]) -> Analysis:
    """A path through a test must not take the place of one through the program, so that is analysed alone too."""
    own = [job for job in jobs if str(job.path) not in tests]
    findings, gaps = run(own) if own else Analysis([], [])
    if tests:
        whole = run(jobs)
        findings += [one for one in whole.findings if any(step.path in tests for step in one.trace)]
        gaps += [gap for gap in whole.gaps if gap.path in tests]
    return Analysis(findings, gaps)


class _Failures:
    """Each is told once, although several stages may stumble over one file."""

    def __init__(self, on_error: OnError) -> None:
        self._on_error = on_error
        self.messages: list[str] = []
        self.whole_files: set[str] = set()
        self.others: set[str] = set()  # the files that are read only to understand those that were asked for

    def add(self, error: PoemError) -> None:
        message = str(error)
        heads = [message[: colon.start()] for colon in re.finditer(":", message)]
        if message not in self.messages and self.whole_files.isdisjoint(heads) and self.others.isdisjoint(heads):
            self.whole_files.add(message.partition(": ")[0])
            self.messages.append(message)
            self._on_error(error)


def _scope(
    named: Sequence[Target], options: Options, excludes: Excludes, project: Project
) -> tuple[list[Target], list[Target]]:
    """The files whose findings are reported, and all that are analysed."""
    if options.hook:  # the user did not name these
        named = [replace(target, is_test=is_test_code(target.local_name)) for target in named]
    elif all(target.is_test for target in named):  # there is nothing else that could be meant
        named = [replace(target, is_test=False) for target in named]
    if options.changed_since is not None:
        asked = list(changed_targets(named, options.changed_since))
    elif options.hook:  # a file that has not changed is named only if all of it is to be checked
        changed = {target.path: target for target in changed_targets(named, "HEAD")}
        asked = [changed.get(target.path, target) for target in named]
    else:
        return list(named), list(named)
    return asked, whole_project([*named, *asked], excludes, project.folder) if asked else []


def _has_text(target: Target, sources: Sources) -> bool:
    return bool(sources.source(str(target.path)).text.strip())


def _scanned_files(
    asked: Sequence[Target], flaws: Sequence[Flaw], sources: Sources, options: Options, failures: _Failures
) -> dict[Target, ScannedFile]:
    """With the other files in which a flaw ends."""
    with_flaws = dict.fromkeys(flaw.target for flaw in flaws)
    listed = dict.fromkeys([*asked, *with_flaws])
    found = outlines(list(listed), listed if options.all else with_flaws, options.jobs, failures.add)
    for target, outline in found.items():
        for place in outline.unread:
            failures.add(PoemError(f"{target.path}:{place}"))
    return {target: ScannedFile(target, outline, sources) for target, outline in found.items()}


def _in_part(
    gaps: Sequence[Gap], files: Mapping[Target, ScannedFile], sources: Sources, options: Options, failures: _Failures
) -> list[Gap]:
    """The other gaps leave nothing of a function, so they become failures."""
    total = set()
    listed = {target: file.outline for target, file in files.items()}
    for target, omitted in omissions(gaps, listed, sources, options.jobs).items():
        for function, cause, gap in omitted:
            total.add(gap)
            if files[target].leave_out(function):
                failures.add(PoemError(f"{target.path}:{function.line}: {function.name} {cause}"))
    return [gap for gap in gaps if gap not in total]
