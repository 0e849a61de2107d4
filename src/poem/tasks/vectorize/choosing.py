"""Choosing changes without a measurement: the model proposes, and Clang says what it would really do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from poem.frontend.syntax.source import Source
from poem.learn.model import Model
from poem.support.errors import CompileError, warn
from poem.tasks.vectorize.advice import Advice, AdvisedFile, Reaction
from poem.tasks.vectorize.model.dataset import sample_rows
from poem.tasks.vectorize.model.network import USUAL_TRIP_COUNTS, expected_gains
from poem.tasks.vectorize.model.training import ERRATIC, known_cpus, least_gain
from poem.tasks.vectorize.restructure.reshaping import Reshaping
from poem.tasks.vectorize.vectorizer import CHOICES, SCALAR, Setting, plausible_settings

NO_GAIN = "no setting is expected to be faster"
DECLINED = "Clang would decline a pragma"
REORDERS = "a pragma would reorder floating-point arithmetic"
NOT_CLANG = "the build's compiler is not Clang, and heeds no pragma"
SURE_RESHAPING = 1.5  # the least estimated speedup that is offered without a measurement
_MAX_CHECKS = 3


def predict(file: AdvisedFile, model: Model, trip_count: int | None) -> None:
    """Gives each loop its expected gains."""
    predicted, rows = [advice for advice in file.advice if advice.loop], []
    for advice in predicted:
        assert advice.loop
        known = advice.loop.trip_count or (max(1, round(advice.trips.mean)) if advice.trips else trip_count)
        spread = advice.trips.spread if advice.trips else 0
        rows.append(sample_rows(advice.loop, [known] if known else USUAL_TRIP_COUNTS, spread=spread))
    sums = {index for index, advice in enumerate(predicted) if file.is_kept_in_order(advice.site)}
    for advice, gains in zip(predicted, expected_gains(model, rows, sums), strict=True):
        advice.gains, advice.reason = gains, NO_GAIN
    if rows and (target := file.analysis.target) and target.cpu not in known_cpus(model):
        known_to = " and ".join(known_cpus(model))
        remedy = "so it offers fewer pragmas, unless --verify measures them"
        warn(f"the model was trained for {known_to}, but this code is built for {target.cpu}, {remedy}")


def choose_pragmas(file: AdvisedFile, model: Model, allow_reassociation: bool) -> None:
    """All of a file's pragmas are checked in one compile. A declined one gives way to the next best."""
    pending = [(advice, _promising(advice, model)) for advice in file.advice if advice.loop]
    for _ in range(_MAX_CHECKS):
        pending = [(advice, options) for advice, options in pending if options]
        if not pending:
            return
        reactions = file.reactions(file.settings | {advice.site: options[0] for advice, options in pending})
        for advice, options in pending:
            options[:] = _settle(advice, options, reactions[advice.site], allow_reassociation)


def _promising(advice: Advice, model: Model) -> list[Setting]:
    assert advice.loop
    least = least_gain(model, advice.loop.target)
    steady = [setting for setting in advice.ranked() if not ERRATIC[CHOICES.index(setting)]]
    if model.training.get("real_loops"):  # only these were measured in programs
        longest = advice.trips.mean * (1 + advice.trips.spread) if advice.trips else math.inf
        steady = [setting for setting in steady if setting in plausible_settings(longest)]
    return [setting for setting in steady if math.log(advice.expected_speedup(setting)) > least]


def _settle(advice: Advice, options: Sequence[Setting], reaction: Reaction, allow_reassociation: bool) -> list[Setting]:
    """The options that are still worth a try."""
    best, *rest = options
    if not reaction.obeyed:
        advice.reason = DECLINED
        return still_possible(rest, best, reaction.done)
    if reaction.reassociates and not allow_reassociation:
        advice.reason, advice.speedup_with_reassociation = REORDERS, advice.expected_speedup(best)
        return []  # in order, each addition waits for the last, however the loop is unrolled
    advice.setting, advice.reassociates, advice.reason = best, reaction.reassociates, None
    advice.speedup = advice.expected_speedup(best)
    return []


def still_possible(options: Sequence[Setting], declined: Setting, done: Setting) -> list[Setting]:
    """What Clang did in place of a setting shows the widths that it can give."""
    if declined.vf == 1:
        return [setting for setting in options if setting.vf > 1 or setting.is_scalar]
    if done.vf < declined.vf:
        return [setting for setting in options if setting.vf <= done.vf and (done != SCALAR or setting.is_scalar)]
    return [setting for setting in options if setting.interleave <= done.interleave]


@dataclass(frozen=True)
class Change:
    span: tuple[int, int]
    share: float  # of the time, or of anything that stands in for it
    speedup: float
    reshaping: Reshaping | None = None  # or else it is the pragma that the loop has now

    @property
    def saving(self) -> float:
        return self.share * (1 - 1 / self.speedup)


def sure_reshapings(file: AdvisedFile) -> list[Change]:
    best = {reshaping.span: reshaping for reshaping in reversed(file.reshapings)}.values()
    return [Change(it.span, share_of(file, it.span), it.speedup, it) for it in best if it.speedup >= SURE_RESHAPING]


def share_of(file: AdvisedFile, span: tuple[int, int]) -> float:
    """Without a profile, all innermost loops count alike."""
    return sum(1 if it.time_share is None else it.time_share for it in file.within(span) if it.loop)


def choose_reshapings(file: AdvisedFile, changes: Sequence[Change], *, are_measured: bool = False) -> None:
    """Those that save more than the pragmas and the smaller nests that they would displace."""
    pragmas = [
        Change(span, share_of(file, span), advice.measured_speedup or advice.speedup or 1)
        for advice in file.advice
        if advice.setting and (span := (advice.site.start, max(advice.site.end, advice.site.start + 1)))
    ]
    for change in best_apart([*changes, *pragmas]):
        if change.reshaping and _compiles(file, change.reshaping):
            for advice in file.within(change.span):
                advice.setting, advice.reassociates, advice.reason = None, False, None
                advice.reshaping, advice.speedup = change.reshaping, change.speedup
                advice.measured_speedup = change.speedup if are_measured else None


def best_apart(changes: Sequence[Change]) -> list[Change]:
    """The set that saves most, of those in which no change lies within another."""
    chosen, pending = [], sorted(changes, key=lambda change: (change.span[0], -change.span[1]))
    while pending:
        outer, *others = pending
        inside = [change for change in others if change.span[0] < outer.span[1]]
        smaller, pending = best_apart(inside), others[len(inside) :]
        chosen += [outer] if outer.saving > sum(change.saving for change in smaller) else smaller
    return chosen


def _compiles(file: AdvisedFile, reshaping: Reshaping) -> bool:
    """A check may take the address of a bit-field, for one."""
    if reshaping.replacement.needs:
        try:
            file.compiler.syntax(Source(file.loops.patched({}, [reshaping.replacement])[0]).text, "poem_nothing")
        except CompileError as error:
            file.objections[reshaping.span] = f"its checks would not compile ({error})"
            return False
    return True
