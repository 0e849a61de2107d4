"""Which compiled routines lie within a function: its own, its closures and its nested functions."""

from bisect import bisect_left
from collections.abc import Sequence

from poem.frontend.ir.routine import Routine
from poem.frontend.syntax.grammar import FunctionSpan
from poem.frontend.syntax.source import Source


class Owners:
    def __init__(
        self, functions: Sequence[FunctionSpan], routines: Sequence[Routine], source: Source, nests: bool
    ) -> None:
        self._source = source
        self._nests = nests
        self._routines = routines
        self._by_line = sorted((routine.line, index) for index, routine in enumerate(routines))
        self._names = {function.name for function in functions}

    def routines_of(self, function: FunctionSpan) -> list[Routine]:
        first, last = self._source.lines_at([function.start, function.end - 1])
        found = self._by_line[bisect_left(self._by_line, (first, 0)) : bisect_left(self._by_line, (last + 1, 0))]
        within = [self._routines[index] for index in sorted(index for _, index in found)]  # as if on one line
        names = {routine.name for routine in within}
        if function.name in names and not self._nests:  # the rest were made by macros before its head
            return [routine for routine in within if routine.name in (function.name, None)]
        # Its first and last lines may also hold its neighbours. A macro may have given it another name.
        own = {function.name, None} if function.name in names else names - self._names
        return [routine for routine in within if first < routine.line < last or routine.name in own]
