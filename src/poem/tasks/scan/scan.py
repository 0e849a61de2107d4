"""Scoring every function of some files."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, cast

from poem.support.errors import OnError, PoemError
from poem.tasks.scan.file_scores import FileScores, FunctionScore, ScoreCache
from poem.tasks.scan.targets import Target

if TYPE_CHECKING:
    from poem.learn.model import Model


class ScanResult(TypedDict):
    path: str
    language: str
    function: str
    line: int
    score: float
    flagged: bool
    cwe: str
    evidence: list[int]
    fingerprint: str
    suppressed: bool
    known: bool


@dataclass(frozen=True)
class Finding(FunctionScore):
    """A function's result with the threshold and the baseline applied, whether it is flagged or not."""

    target: Target
    flagged: bool
    known: bool  # the baseline has it

    @property
    def is_new(self) -> bool:
        return self.flagged and not self.known

    def result(self) -> ScanResult:
        values = vars(self) | {"path": self.target.name, "language": self.target.language}
        return cast(ScanResult, {key: values[key] for key in ScanResult.__annotations__})


@dataclass
class Scan:
    on_error: OnError
    findings: list[Finding] = field(default_factory=list)  # highest score first
    failures: list[str] = field(default_factory=list)  # what was not scanned, and why
    files: list[Target] = field(default_factory=list)  # those that were
    unread: list[Path] = field(default_factory=list)  # source files in other languages
    excluded: list[Path] = field(default_factory=list)  # files that were named, and match a pattern

    def fail(self, error: PoemError) -> None:
        self.failures.append(str(error))
        self.on_error(error)

    def add(
        self,
        targets: Sequence[Target],
        own: "Model | None",
        threshold: float | None,
        baseline: set[str],
        jobs: int | None,
    ) -> None:
        """Files of one language. Without an `own` model, they get its included scanner."""
        known_locally = _known_in_submodules(targets, baseline, own, jobs)
        for target, scores in _scores(targets, own, jobs, self.fail):
            self.files.append(target)
            for place in scores.garbled:
                self.fail(PoemError(f"{target.path}:{place}"))
            least = scores.threshold if threshold is None else threshold
            for scored in scores.functions:
                flagged = scored.score >= least and not scored.suppressed
                known = scored.fingerprint in baseline or (target.path, scored.function, scored.line) in known_locally
                self.findings.append(Finding(**vars(scored), target=target, flagged=flagged, known=known))


def _known_in_submodules(
    targets: Sequence[Target], baseline: Collection[str], own: "Model | None", workers: int | None
) -> set[tuple[Path, str, int]]:
    """For a scan that starts in a submodule, whose own baseline names files from its own root."""
    local = [replace(file, name=file.local_name) for file in targets if baseline and file.name != file.local_name]
    return {
        (target.path, scored.function, scored.line)
        for target, scores in _scores(local, own, workers, lambda _: None)  # the scan proper reports failures
        for scored in scores.functions
        if scored.fingerprint in baseline
    }


def _scores(
    targets: Sequence[Target], own: "Model | None", workers: int | None, on_error: OnError
) -> Iterator[tuple[Target, FileScores]]:
    cache, unread = ScoreCache(), []
    for target in targets:
        if not own and (scores := cache.get(target)):
            yield target, scores
        else:
            unread.append(target)
    if not unread:
        return
    from poem.learn.model import warn_of_front_end
    from poem.learn.model_file import load_model
    from poem.tasks.scan.scoring import score_targets

    warn_of_front_end(model := own or load_model(f"scan-{unread[0].language}"))
    for target, content, scores in score_targets(unread, model, workers, on_error):
        if not own:
            cache.put(target, content, scores)
        yield target, scores
