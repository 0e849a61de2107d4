"""Keeping only the changes that make the user's own program faster, and leave its output as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from poem.tasks.vectorize.advice import Advice, AdvisedFile
from poem.tasks.vectorize.causes import NOT_FASTER
from poem.tasks.vectorize.choosing import NOT_CLANG, REORDERS, Change, choose_reshapings, share_of, sure_reshapings
from poem.tasks.vectorize.confirming import LOOKS, confirm
from poem.tasks.vectorize.pragmas import Site
from poem.tasks.vectorize.probes.instrumenting import can_copy
from poem.tasks.vectorize.probes.profile import Profile
from poem.tasks.vectorize.probes.session import Session
from poem.tasks.vectorize.probes.turns import Contest, time_variants, with_pragma
from poem.tasks.vectorize.program import CommandFailed, OutOfTime
from poem.tasks.vectorize.restructure.reshaping import Reshaping
from poem.tasks.vectorize.vectorizer import CHOICES, Setting

OUT_OF_TIME = "the budget ran out first"
LEAST_SPEEDUP = 1.05  # of a loop, in the program with probes
_LEAST_SAVING = 0.002  # of the program's time
_LEAST_ESTIMATE = 1.3  # of a reshaping that is worth a trial
_MOST_SHAPES = 3
_MODEL_ERROR = 0.05  # about the error of a predicted gain
_CONFIRMING_BUILDS = 4


@dataclass(frozen=True)
class _Entrant:
    """A loop with the settings to try, or a nest with its shapes."""

    file: AdvisedFile
    site: Site
    settings: Sequence[Setting] = ()
    reshapings: Sequence[Reshaping] = ()
    reassociates: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.site.start, self.site.end

    def variants(self) -> list[bytes]:
        pragmas = [with_pragma(self.file.loops, self.site, setting) for setting in self.settings]
        return pragmas + [reshaping.replacement.edit[2] for reshaping in self.reshapings]


class Verifier:
    def __init__(
        self, session: Session, files: Sequence[AdvisedFile], allow_reassociation: bool, restructure: bool
    ) -> None:
        self._session, self._program, self._files = session, session.program, files
        self._allow_reassociation, self._restructure = allow_reassociation, restructure
        self._changes: dict[AdvisedFile, list[Change]] = {file: [] for file in files}

    def search(self, profile: Profile, top: int) -> None:
        """Times the hot loops' variants where they run, and chooses among them."""
        entrants = [
            it for file in self._files for it in (*self._nests(file), *self._loops(file, top, profile.is_clang))
        ]
        entrants = [
            it for it in entrants if (it.file.path, it.site) in profile.trips and can_copy(it.file.loops, it.site)
        ]
        entrants.sort(key=lambda it: (not it.reshapings, -share_of(it.file, it.span)))
        while entrants:
            batch: list[_Entrant] = []
            for entrant in entrants:
                rivals = (other.site for other in batch if other.file is entrant.file)
                batch += [entrant] * (not any(it.holds(entrant.site) or entrant.site.holds(it) for it in rivals))
            entrants = [entrant for entrant in entrants if entrant not in batch]
            try:
                self._time(batch, profile)
            except OutOfTime:
                self._give_up([*batch, *entrants])
                break
            except CommandFailed as failure:
                blamed = [entrant for entrant in batch if entrant.reassociates] or batch
                entrants += [entrant for entrant in batch if entrant not in blamed]
                for advice in (advice for it in blamed for advice in it.file.within(it.span) if advice.loop):
                    advice.leave_alone(f"with its variants, {failure}")
        self._choose_shapes()

    def guess(self) -> None:
        """Without a profile, each loop gets its most promising change."""
        for file in self._files:
            for entrant in self._loops(file, 1, is_clang=True):
                self._adopt(entrant, entrant.settings[0], None)
            choose_reshapings(file, sure_reshapings(file) if self._restructure else [])

    def confirm(self) -> None:
        """All the changes stand or fall together, unless the patch breaks a command only by reordering arithmetic."""
        changed = [advice for file in self._files for advice in file.advice if advice.is_changed]
        if not changed:
            return
        self._program.say("timing the patched program against the original")
        try:
            speedup, is_sure = confirm(self._session, {it.path: it.patched(trial=True) for it in self._files})
            reason = None if is_sure else f"the patched program was not measurably faster ({speedup:.2f} times as fast)"
        except OutOfTime:
            speedup, reason = 1, OUT_OF_TIME
        except CommandFailed as failure:
            speedup, reason = 1, f"with the patch, {failure}"
            if reordering := [advice for advice in changed if advice.reassociates]:
                for advice in reordering:
                    advice.leave_alone(reason)
                self._choose_shapes()  # those that these pragmas had displaced
                self.confirm()
                return
        for advice in changed:
            advice.speedup = speedup
            if reason:
                advice.leave_alone(reason)

    def _choose_shapes(self) -> None:
        for file, changes in self._changes.items():
            choose_reshapings(file, changes, are_measured=True)

    def _nests(self, file: AdvisedFile) -> Iterator[_Entrant]:
        for site in file.loops.all_sites if self._restructure else ():
            shapes = [it for it in file.reshapings if it.span[0] == site.start and it.speedup >= _LEAST_ESTIMATE]
            if shapes:
                yield _Entrant(file, site, reshapings=shapes[:_MOST_SHAPES])

    def _loops(self, file: AdvisedFile, top: int, is_clang: bool) -> Iterator[_Entrant]:
        reactions = file.narrowest_reactions() if is_clang else {}
        for advice in (advice for advice in file.advice if advice.loop):
            assert advice.loop
            advice.reason = NOT_FASTER if is_clang else NOT_CLANG
            if reaction := reactions.get(advice.site):
                options, reorders = advice.ranked(), reaction.obeyed and reaction.reassociates
                if reorders and not self._allow_reassociation:
                    advice.reason, advice.speedup_with_reassociation = REORDERS, advice.expected_speedup(options[0])
                    options = [] if advice.loop.uses_fast_math else [it for it in options if it.is_scalar]
                if options := [setting for setting in options if reaction.obeyed or setting.is_scalar]:
                    yield _Entrant(file, advice.site, list(islice(_varied(advice, options), top)), (), reorders)

    def _time(self, batch: Sequence[_Entrant], profile: Profile) -> None:
        contests = [
            Contest((it.file.path, it.site), profile.trips[it.file.path, it.site].entries, it.variants())
            for it in batch
        ]
        runs = 1 + max(len(contest.variants) for contest in contests)
        spare = self._program.affordable_runs(1 + _CONFIRMING_BUILDS) - 2 * LOOKS[0]
        if spare < runs:
            raise OutOfTime
        self._program.say(f"timing {sum(len(it.variants) for it in contests)} variants of {len(batch)} loops")
        needs = b"".join({reshaping.replacement.needs for it in batch for reshaping in it.reshapings})
        timed = time_variants(self._session, contests, 2 if spare >= 6 * runs else 1, needs=needs)
        for entrant, times in zip(batch, timed, strict=True):
            if times is None:
                continue
            share, speedups = share_of(entrant.file, entrant.span), times.speedups
            # They are in the order of preference, so a later one must be clearly faster.
            best = int(np.argmax(speedups >= speedups.max() / (LEAST_SPEEDUP if entrant.reshapings else 1.01)))
            change = Change(
                entrant.span, share, float(speedups[best]), entrant.reshapings[best] if entrant.reshapings else None
            )
            if change.speedup < LEAST_SPEEDUP or change.saving < _LEAST_SAVING:
                if entrant.reshapings:
                    entrant.file.objections[entrant.span] = "no new shape ran faster"
            elif change.reshaping:
                self._changes[entrant.file].append(change)
            else:
                self._adopt(entrant, entrant.settings[best], change.speedup)

    def _adopt(self, entrant: _Entrant, setting: Setting, speedup: float | None) -> None:
        (advice,) = (advice for advice in entrant.file.advice if advice.site == entrant.site)
        assert advice.loop
        advice.setting, advice.measured_speedup, advice.reason = setting, speedup, None
        advice.reassociates = entrant.reassociates and (advice.loop.uses_fast_math or not setting.is_scalar)

    def _give_up(self, entrants: Sequence[_Entrant]) -> None:
        """With no time to compare shapes, the estimate decides which the last timing tries."""
        for entrant in entrants:
            sure = [change for change in sure_reshapings(entrant.file) if change.span[0] == entrant.site.start]
            self._changes[entrant.file] += sure if entrant.reshapings else []
            for advice in entrant.file.within(entrant.span):
                advice.reason = OUT_OF_TIME if advice.reason == NOT_FASTER else advice.reason


def _varied(advice: Advice, options: list[Setting]) -> Iterator[Setting]:
    """Each does most for the trip counts that those before it serve badly."""
    served = np.zeros(len(advice.gains))

    def added_gain(setting: Setting) -> float:
        gains = advice.gains[:, CHOICES.index(setting)]
        return float(np.logaddexp(gains / _MODEL_ERROR, served / _MODEL_ERROR).mean())

    while options:
        options.remove(setting := max(options, key=added_gain))
        served = np.maximum(served, advice.gains[:, CHOICES.index(setting)])
        yield setting
