"""Sharing units among summarisers."""

import pickle
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from poem.frontend.pool import core_count
from poem.program.program import LinkedUnit
from poem.support.errors import PoemError
from poem.support.worker import Worker
from poem.tasks.scan.engine.summarising import Setting, Summariser

_SECONDS_FOR_A_UNIT = 1200  # the analyses bound their own work
_BYTES_FOR_A_CHILD = 200_000  # of packed units; fewer are done before a child would have started


def answers(
    units: Sequence[LinkedUnit], setting: Setting | None, workers: int | None
) -> Generator[bytes | PoemError, None, None]:
    """For each unit in order, what a `Summariser` with this setting answers."""
    count = min(workers or core_count(), len(units), sum(len(unit.content) for unit in units) // _BYTES_FOR_A_CHILD)
    if count > 1:
        yield from _answers_of_children(units, setting, count)
    elif units:
        summariser = Summariser()
        if setting:
            summariser.answer(setting)
        yield from map(summariser.answer, units)


def _answers_of_children(
    units: Sequence[LinkedUnit], setting: Setting | None, count: int
) -> Iterator[bytes | PoemError]:
    children = [Worker.of_module("its analysis", "poem.tasks.scan.engine.child") for _ in range(count)]
    preface = setting and pickle.dumps(setting)
    idle: SimpleQueue[tuple[Worker, bool]] = SimpleQueue()
    for child in children:
        idle.put((child, False))

    def ask(unit: LinkedUnit) -> bytes | PoemError:
        child, is_ready = idle.get()
        try:
            if preface and not is_ready:
                child.ask(preface, _SECONDS_FOR_A_UNIT)
            is_ready = True
            return child.ask(pickle.dumps(unit), _SECONDS_FOR_A_UNIT)
        except PoemError as error:
            is_ready = False  # a new process takes its place
            return PoemError(f"{unit.path}: {error}")
        finally:
            idle.put((child, is_ready))

    threads = ThreadPoolExecutor(count)
    try:
        yield from threads.map(ask, units)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.close()
