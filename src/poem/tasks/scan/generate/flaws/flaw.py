"""What every kind of planted flaw gives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from poem.tasks.scan.generate.flaws.code import Change, Code

HERE = "\0"  # stands on the flawed line while the changes are made


@dataclass(frozen=True)
class Flaw:
    cwe: str
    changes: Sequence[Change]  # one of them holds `HERE`
    twin_changes: Sequence[Change] = ()  # where the flaw needs code that the function lacks
    holds: Callable[[Code], bool] = lambda planted: True  # whether the changed function really has the flaw


Planter = Callable[[Code, Random], Iterator[Flaw]]
