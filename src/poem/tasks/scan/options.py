"""What one scan is asked to do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from poem.catalogue import included_models
from poem.support.errors import PoemError, check_choice
from poem.support.files import StrPath
from poem.tasks.scan.findings import AUDIT_THRESHOLD, DEFAULT_THRESHOLD
from poem.tasks.scan.settings import Project
from poem.tasks.scan.weaknesses import SEVERITIES

if TYPE_CHECKING:
    from poem.learn.model import Model


@dataclass(frozen=True)
class Options:
    """As the command's of the same names."""

    all: bool = False
    audit: bool = False
    threshold: float | None = None
    severity: str | None = None
    cwe: Collection[int] = ()
    exclude: Sequence[str] = ()
    baseline: Path | None = None
    changed_since: str | None = None
    hook: bool = False
    gaps: bool = False
    model: Sequence["Model | StrPath"] = ()
    flags: Sequence[str] = ()
    compile_commands: StrPath | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise PoemError(f"the threshold is a score from 0 to 1, not {self.threshold}")
        if self.severity is not None:
            check_choice("severity", self.severity, SEVERITIES)
        if isinstance(self.flags, str):
            raise PoemError("flags must be a list of words, not one string")

    @property
    def least_flagged(self) -> float:
        if self.threshold is not None:
            return self.threshold
        return AUDIT_THRESHOLD if self.audit else DEFAULT_THRESHOLD

    def over(self, project: Project, output: Path | None = None) -> "Options":
        """With the project's where none is given. A scan that writes the project's baseline anew does not read it."""
        own, baseline, database = project.scan, self.baseline, self.compile_commands
        if not baseline and own.baseline and not (output and output.resolve() == project.path(own.baseline).resolve()):
            baseline = project.file("baseline", own.baseline)
        if not database and own.compile_commands:
            database = project.file("compile-commands", own.compile_commands)
        flags = [*(f"-I{project.path(one).absolute()}" for one in own.include), *(f"-D{one}" for one in own.define)]
        return replace(
            self,
            all=self.all or own.all,
            audit=self.audit or own.audit,
            threshold=own.threshold if self.threshold is None and not self.audit else self.threshold,
            severity=self.severity or own.severity,
            cwe=self.cwe or own.cwe,
            baseline=baseline,
            changed_since=own.changed_since if self.changed_since is None else self.changed_since,
            gaps=self.gaps or own.gaps,
            model=self.model or [one if one in included_models() else project.file("model", one) for one in own.model],
            flags=[*flags, *self.flags],
            compile_commands=database,
            jobs=self.jobs or own.jobs,
        )
