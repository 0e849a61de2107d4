"""Keeping only the pragmas that make the user's own program faster, and leave its output as it was."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu

from poem.support.errors import PoemError
from poem.support.progress import progress
from poem.tasks.vectorize.advice import DECLINED, REORDERS, Advice, AdvisedFile, still_possible
from poem.tasks.vectorize.program import RUNS, CommandFailed, OutOfTime, Program
from poem.tasks.vectorize.rewriting import trial_edits
from poem.tasks.vectorize.vectorizer import SETTINGS, Setting

_MIN_SPEEDUP = 1.01
_SIGNIFICANCE = 0.025  # that noise alone would give the gain
_EARLY_STOP = 1.1  # times the time to beat: a setting that slow gets only 2 runs
_MODEL_ERROR = 0.05  # about the error of a predicted gain
_NOT_FASTER = "no setting made the program faster"
_OUT_OF_TIME = "the budget ran out first"


def verify(files: Sequence[AdvisedFile], program: Program, top: int, allow_reassociation: bool) -> None:
    """Loops take turns, the most promising first, each on top of the pragmas kept so far."""
    loops = [(file, advice) for file in files for advice in file.advice if advice.loop]
    loops.sort(key=lambda pair: -pair[1].gains.max(1).mean())
    for _, advice in loops:
        advice.reason = _OUT_OF_TIME
    if not loops:
        return
    with (
        trial_edits({file.path: file.loops.content for file in files}) as write,
        progress("verifying", len(loops)) as advance,
    ):
        try:
            baseline = program.learn_original()
        except OutOfTime:
            raise PoemError(
                f"the budget ran out before the original program was built and had run {RUNS} times"
            ) from None
        try:
            for file, advice in loops:
                baseline = _Trials(file, advice, program, write).run(baseline, top, allow_reassociation)
                advance(f"{file.path}:{advice.site.position[0]}")
        except OutOfTime:
            pass
    program.rebuild()


class _Candidate(NamedTuple):
    setting: Setting
    reassociates: bool


class _Trials:
    """The search for one loop's pragma."""

    def __init__(
        self, file: AdvisedFile, advice: Advice, program: Program, write: Callable[[Path, bytes], None]
    ) -> None:
        self._file, self._advice, self._program, self._write = file, advice, program, write
        self._reason = DECLINED

    def run(self, baseline: list[float], top: int, allow_reassociation: bool) -> list[float]:
        """The program's times after this loop is settled."""
        advice = self._advice
        if best := self._fastest(median(baseline) / _MIN_SPEEDUP, top, allow_reassociation):
            again = self._time(None)  # the best was picked for its time, so both are timed afresh
            if confirmed := self._try(best.setting):
                speedup = min(median(baseline), median(again)) / median(confirmed)
                p_value = mannwhitneyu(confirmed, baseline + again, alternative="less").pvalue
                if speedup >= _MIN_SPEEDUP and p_value < _SIGNIFICANCE:
                    advice.setting, advice.reassociates = best
                    advice.speedup, advice.reason = speedup, None
                    return confirmed
            baseline = again
        self._put(None)
        advice.reason = self._reason
        return baseline

    def _fastest(self, time_to_beat: float, top: int, allow_reassociation: bool) -> _Candidate | None:
        best = None
        for candidate in islice(self._candidates(allow_reassociation), min(top, len(SETTINGS))):
            if (times := self._try(candidate.setting, time_to_beat * _EARLY_STOP)) and median(times) < time_to_beat:
                best, time_to_beat = candidate, median(times)
        return best

    def _try(self, setting: Setting, give_up_above: float = np.inf) -> list[float]:
        """No times if the program fails with it, which is then the reason to leave the loop alone."""
        try:
            times = self._time(setting, give_up_above)
        except CommandFailed as failure:
            self._reason = f"with a pragma, {failure}"
            return []
        self._reason = _NOT_FASTER
        return times

    def _put(self, setting: Setting | None) -> None:
        settings = self._file.settings | ({self._advice.site: setting} if setting else {})
        self._write(self._file.path, self._file.loops.patched(settings, trial=True)[0])

    def _time(self, setting: Setting | None, give_up_above: float = np.inf) -> list[float]:
        self._put(setting)
        return self._program.time(give_up_above)

    def _candidates(self, allow_reassociation: bool) -> Iterator[_Candidate]:
        """Each does most for the trip counts that those before it serve badly."""
        advice, site = self._advice, self._advice.site
        options, served = advice.ranked(), np.zeros(len(advice.gains))

        def added_gain(setting: Setting) -> float:
            gains = advice.gains[:, SETTINGS.index(setting)]
            return float(np.logaddexp(gains / _MODEL_ERROR, served / _MODEL_ERROR).mean())

        while options:
            setting = max(options, key=added_gain)
            options.remove(setting)
            reaction = self._file.reactions(self._file.settings | {site: setting})[site]
            if not reaction.obeyed:
                options = still_possible(options, setting, reaction.done)
            elif reaction.reassociates and not allow_reassociation:
                self._reason, advice.speedup_with_reassociation = REORDERS, advice.expected_speedup(setting)
                return
            else:
                served = np.maximum(served, advice.gains[:, SETTINGS.index(setting)])
                yield _Candidate(setting, reaction.reassociates)
