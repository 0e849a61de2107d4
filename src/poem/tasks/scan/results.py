"""What a scan gives: its functions, each with its findings, and what it could not cover."""

from dataclasses import dataclass, field
from pathlib import Path

from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Finding, Gap, Step
from poem.tasks.scan.weaknesses import Weakness, weakness


@dataclass
class Alert:
    """A finding, and what the threshold, the comments and the baseline make of it."""

    finding: Finding
    fingerprint: str
    flagged: bool
    suppressed: bool = False
    ranked_low: bool = False  # it would be flagged, were it not in test code
    known: bool = False

    @property
    def is_new(self) -> bool:
        return self.flagged and not self.known

    @property
    def standing(self) -> str:
        """Why it is not a new finding, or nothing."""
        if self.flagged:
            return "in the baseline" if self.known else ""
        return "suppressed" if self.suppressed else "in test code" if self.ranked_low else "not flagged"

    @property
    def weakness(self) -> Weakness:
        return weakness(self.finding.cwe)

    @property
    def sink(self) -> Step:
        return self.finding.trace[-1]


@dataclass
class FunctionResult:
    """It may also stand for code outside any function, such as the initialisers of a file's globals."""

    target: Target
    name: str
    line: int
    fingerprint: str  # right only if it has a finding, or if all functions were asked for
    suppressed: bool  # a comment silences all of it
    alerts: list[Alert] = field(default_factory=list)  # the new ones first, then the other flagged ones, each by score

    @property
    def score(self) -> float:
        return self.alerts[0].finding.score if self.alerts else 0.0

    @property
    def is_new(self) -> bool:
        return any(alert.is_new for alert in self.alerts)


@dataclass
class Scan:
    sources: Sources
    functions: list[FunctionResult] = field(default_factory=list)  # highest score first
    files: list[Target] = field(default_factory=list)  # those that were scanned
    failures: list[str] = field(default_factory=list)  # what was not, and why
    gaps: list[Gap] = field(default_factory=list)
    unread: list[Path] = field(default_factory=list)  # source files in other languages
    excluded: list[Path] = field(default_factory=list)  # files that were named, and match a pattern
    has_baseline: bool = False
    settings: str = ""  # the poem.toml that was read
    skipped_tests: list[Path] = field(default_factory=list)

    @property
    def alerts(self) -> list[tuple[FunctionResult, Alert]]:
        return [(function, alert) for function in self.functions for alert in function.alerts]

    def shown(self, every: bool) -> list[tuple[FunctionResult, Alert]]:
        """For a person to read: the most severe first."""
        chosen = [(function, alert) for function, alert in self.alerts if every or alert.is_new]
        return sorted(chosen, key=lambda pair: (not pair[1].flagged, -pair[1].weakness.rank, -pair[1].finding.score))
