"""What a case study fills in to be a task of `poem reproduce`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from poem.experiment.layout import Layout
from poem.experiment.review import Review
from poem.experiment.setup import Setup


@dataclass(frozen=True)
class Study:
    """Only `reproduce` is needed, if its lines come from `score_line`."""

    reproduce: Callable[[Setup], Review]
    splits: tuple[str, ...] = ("random",)  # the first is the default
    options: tuple[str, ...] = ("methods", "preset", "epochs")  # it may also take datasets, folds and steps
    check_data: Callable[[Path], object] = lambda data: None  # so that `all` fails before its first study starts
    included_data: Path | None = None  # the default, in place of `data/TASK`
    layout: Layout = field(default_factory=Layout)
