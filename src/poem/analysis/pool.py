"""Sharing the analysis among processes. All the tasks of a unit go to one of them, so that it is loaded only once."""

import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from heapq import heappop, heappush
from typing import Any

from poem.analysis.analyst import Analyst, Batch, Request, Task
from poem.analysis.outlines import Outline
from poem.analysis.packing import PackedAnalysis
from poem.program.program import LinkedUnit, Program
from poem.support.errors import PoemError
from poem.support.worker import Worker

_TASKS_AT_ONCE = 8
_SECONDS_FOR_A_REQUEST = 3600  # the analysis bounds its own work


class _Lane:
    """One analyst and the tasks that wait for it. If its child process fails, this process takes over."""

    def __init__(self, program: Program, has_child: bool) -> None:
        self._program = program
        self._child = Worker.of_module("analysis", "poem.analysis.child") if has_child else None
        self._analyst = Analyst()
        self._given: set[int] = set()  # units
        self._is_closed = False
        self.waiting: list[tuple[int, Task]] = []  # a heap

    def outlines(self, units: Iterable[LinkedUnit]) -> dict[str, Outline]:
        """By the unit's digest."""
        return {unit.digest: self._ask(unit) or self._ask(unit) for unit in units}

    def analyses(self, tasks: Sequence[Task], addressed: Collection[str]) -> list[PackedAnalysis]:
        new = {self._program.unit_numbers[task.symbol] for task in tasks} - self._given
        batch = Batch(tasks, [self._program.linked_units[number] for number in new], () if self._given else addressed)
        self._given |= new
        return self._ask(batch) or self.analyses(tasks, addressed)

    def close(self) -> None:
        self._is_closed = True
        if child := self._child:
            child.close()

    def _ask(self, request: Request) -> Any:
        """None if the child has just failed."""
        if self._is_closed:
            raise PoemError("the analysis was stopped")
        if self._child is None:
            return self._analyst.answer(request)
        try:
            return pickle.loads(self._child.ask(pickle.dumps(request), _SECONDS_FOR_A_REQUEST))
        except PoemError:
            self._child, self._given = None, set()
            return None


class Pool:
    """With a count of 1, the work is done in this process."""

    def __init__(self, program: Program, count: int) -> None:
        self._program = program
        self._lanes = [_Lane(program, count > 1) for _ in range(count)]
        self._lane_of: dict[int, _Lane] = {}  # by unit
        self._threads = ThreadPoolExecutor(count)
        self._running: dict[Future[list[PackedAnalysis]], tuple[_Lane, Sequence[int]]] = {}
        sizes = dict.fromkeys(self._lanes, 0)
        for number, unit in sorted(enumerate(program.linked_units), key=lambda pair: -len(pair[1].content)):
            lane = self._lane_of[number] = min(sizes, key=sizes.__getitem__)
            sizes[lane] += len(unit.content)

    def outlines(self, numbers: Collection[int]) -> Mapping[str, Outline]:
        """Those of these units, by the unit's digest."""
        units = self._program.linked_units
        shares = [[units[number] for number in numbers if self._lane_of[number] is lane] for lane in self._lanes]
        if len(self._lanes) == 1:
            return self._lanes[0].outlines(shares[0])
        parts = self._threads.map(_Lane.outlines, self._lanes, shares)
        return {digest: outline for part in parts for digest, outline in part.items()}

    def add(self, number: int, task: Task) -> None:
        """No other unanswered task has this number. The lowest go first."""
        heappush(self._lane_of[self._program.unit_numbers[task.symbol]].waiting, (number, task))

    def answers(self, addressed: Collection[str]) -> Iterator[tuple[int, PackedAnalysis]]:
        """Until no task is left. More may be added meanwhile."""
        while self._running or any(lane.waiting for lane in self._lanes):
            busy = {lane for lane, _ in self._running.values()}
            for lane in self._lanes:
                if lane.waiting and lane not in busy:
                    taken = [heappop(lane.waiting) for _ in range(min(len(lane.waiting), _TASKS_AT_ONCE))]
                    numbers, tasks = zip(*taken, strict=True)
                    if len(self._lanes) == 1:
                        yield from zip(numbers, lane.analyses(tasks, addressed), strict=True)
                    else:
                        self._running[self._threads.submit(lane.analyses, tasks, addressed)] = lane, numbers
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                yield from zip(self._running.pop(future)[1], future.result(), strict=True)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for lane in self._lanes:
            lane.close()
