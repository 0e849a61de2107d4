"""What a case study fills in to be a task of `poem reproduce`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from poem.experiment.review import Review
from poem.experiment.setup import Setup


@dataclass(frozen=True)
class Study:
    reproduce: Callable[[Setup], Review]
    splits: tuple[str, ...]  # the first is the default
    options: tuple[str, ...]  # those that it takes of methods, datasets, folds, preset, epochs and steps
    check_data: Callable[[Path], object] = lambda data: None  # so that `all` fails before its first study starts
    included_data: Path | None = None  # the default, in place of `data/TASK`
