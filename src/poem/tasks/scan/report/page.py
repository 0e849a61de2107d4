"""One offline page of a scan's findings, each with its path drawn into the source."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from poem.report.single_page import single_page
from poem.support.terminal import printable, printable_lines
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.findings import Step
from poem.tasks.scan.report.text import gap_note, summary
from poem.tasks.scan.results import Alert, FunctionResult, Scan

_CONTEXT = 3  # lines around a step
_LONGEST_STRETCH = 30  # lines between two steps that are shown whole, since a check may stand there
_LONGEST_LINE = 400


def page(scan: Scan, *, every: bool = False) -> str:
    listings = _Listings(scan.sources)
    shown = scan.shown(every)
    findings = [_finding(function, alert, listings) for function, alert in shown]
    weaknesses = sorted({alert.weakness for _, alert in shown})
    data = {
        "summary": printable(summary(scan, lists_gaps=True)),
        "findings": findings,
        "weaknesses": {one.number: {"title": one.title, "why": one.why, "fix": one.fix} for one in weaknesses},
        "files": listings.files,
        "failures": [printable(failure) for failure in scan.failures],
        "gaps": [printable(gap_note(gap, scan.sources)) for gap in scan.gaps],
    }
    return single_page(files("poem.tasks.scan.report") / "findings_page", data)


class _Listings:
    """The page holds only the lines that it shows, and each of them once."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.files: list[dict[str, Any]] = []
        self._numbers: dict[str, int] = {}
        self._lines: list[list[bytes]] = []

    def listing(self, steps: Sequence[Step]) -> dict[str, Any]:
        """The steps lie in one function, in the order of their lines."""
        file = self._number(steps[0].path)
        lines = self._lines[file]
        first, last = max(steps[0].line - _CONTEXT, 1), max(min(steps[-1].line + _CONTEXT, len(lines)), steps[-1].line)
        for number, line in enumerate(lines[first - 1 : last], first):
            self.files[file]["lines"][number] = _shortened(line.decode(errors="replace").rstrip())
        place = {"file": file, "function": printable(steps[0].function), "first": first, "last": max(last, first)}
        return place | {"steps": list(map(self._step, steps))}

    def _step(self, step: Step) -> dict[str, Any]:
        """A mark is counted in the UTF-16 units of the line as it is shown."""
        before, marked, _ = self._sources.excerpt(step)
        ends = (printable_lines(text[:_LONGEST_LINE]) for text in (before, before + marked))
        mark = [len(text.encode("utf-16-le")) // 2 for text in ends]
        return {"line": max(step.line, 1), "note": printable(step.note), "mark": mark}

    def _number(self, path: str) -> int:
        if path not in self._numbers:
            self._numbers[path] = len(self.files)
            self.files.append({"name": printable(self._sources.name(path)), "lines": {}})
            self._lines.append(self._sources.source(path).text.removesuffix(b"\n").split(b"\n"))
        return self._numbers[path]


def _finding(function: FunctionResult, alert: Alert, listings: _Listings) -> dict[str, Any]:
    return {
        "id": alert.fingerprint,
        "cwe": alert.weakness.number,
        "severity": alert.weakness.severity,
        "score": alert.finding.score,
        "standing": alert.standing,
        "place": printable(f"{function.target.name}:{alert.sink.line}"),
        "function": printable(function.name),
        "message": printable(alert.finding.message),
        "listings": [listings.listing(steps) for steps in _stretches(alert.finding.trace)],
    }


def _stretches(trace: Sequence[Step]) -> Iterator[list[Step]]:
    """Runs of steps that can be read from top to bottom in one piece of a function."""
    run = [trace[0]]
    for step in trace[1:]:
        last = run[-1]
        if (step.path, step.function) != (
            last.path,
            last.function,
        ) or not 0 <= step.line - last.line <= _LONGEST_STRETCH:
            yield run
            run = []
        run.append(step)
    yield run


def _shortened(line: str) -> str:
    return printable_lines(line[:_LONGEST_LINE]) + "..." * (len(line) > _LONGEST_LINE)
