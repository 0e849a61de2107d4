"""Programs from every family in turn. A family is a function that writes a random program of its kind."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from random import Random
from typing import TypeVar

Writer = TypeVar("Writer", bound=Callable[..., object])
Program = TypeVar("Program")


def by_name(families: Iterable[Writer]) -> dict[str, Writer]:
    return {write.__name__.replace("_", "-"): write for write in families}


def distinct_programs(
    families: Collection[str], seed: int, make: Callable[[str, str, Random], Program], text_of: Callable[[Program], str]
) -> Iterator[Program]:
    """Without end. `make` gets an id, a family, and a generator that no other program draws from."""
    seen = set()
    for turn in count():
        for family in families:
            program = make(f"{family}-{seed}-{turn}", family, Random(f"{seed} {family} {turn}"))
            if text_of(program) not in seen:
                seen.add(text_of(program))
                yield program
