"""Whether what reaches a sink is a flaw, and how sure that is."""

from typing import NamedTuple

from poem.tasks.scan.flow import characters
from poem.tasks.scan.flow.flags import (
    ALONE,
    ANYWHERE,
    BEHIND_UNKNOWN,
    COMPARED,
    INDIRECT,
    LIMITED,
    LOWER,
    NO_BOUND,
    NONZERO,
    NUMBER,
    SCALAR,
    SHARED,
    SIZED,
    UNSCALED,
    UNWRAPPED,
    UPPER,
    safe_for,
)
from poem.tasks.scan.flow.graph import EMPTY, SinkSite
from poem.tasks.scan.flow.labels import Label
from poem.tasks.scan.flow.presumed import PRESUMED_KINDS
from poem.tasks.scan.library.entries import INPUT_KINDS

SURE = 0.95
_SIZES = (125, 129, 787)
_AMOUNTS = (190, 400, 606, 789)
_NUMERIC = (*_SIZES, *_AMOUNTS, 369)
RANDOM = "random"
PRESUMED = 0.62
SETTING = 0.7  # a factor
_WEIGHTS = {"remote": SURE, "stored": 0.85, "local": 0.85, RANDOM: 0.85} | dict.fromkeys(PRESUMED_KINDS, PRESUMED)
_MODEST_AMOUNT = 2**24
_UNSURE = 0.6
_NEAR, _PER_STEP = 4, 0.93  # each further call, return or global on the way lowers the score
_FEW_DETOURS, _MOST_DOUBTED = 2, 5
# Whoever starts a program may choose its files, addresses and settings, so these are flaws only if the input is remote.
_USER_MAY_CHOOSE = (15, 79, 113, 114, 117, 400, 427, 470, 501, 502, 601, 606, 611, 918)


class Verdict(NamedTuple):
    cwe: int
    score: float
    lack: str = ""  # what is missing, as the end of a sentence


def accepts(site: SinkSite, kind: str) -> bool:
    if kind == RANDOM:
        return site.cwe in _NUMERIC and site.kinds == INPUT_KINDS
    return kind in site.kinds or (kind in PRESUMED_KINDS and "remote" in site.kinds)


def judge(site: SinkSite, kind: str, label: Label, language: str, distance: int) -> Verdict | None:
    if label.flags & safe_for(site.cwe):
        return None
    trust = site.confidence * _PER_STEP ** max(distance - _NEAR, 0)
    if kind not in _WEIGHTS:
        return Verdict(site.cwe, SURE * trust)
    if site.cwe == 120:
        verdict = _length(site, label)
    elif site.cwe in _NUMERIC:
        verdict = _number(site, label, language) if label.flags & SCALAR else None
    elif site.cwe == 476:
        verdict = Verdict(476, 1)
    else:
        verdict = _text(site, kind, label)
    if verdict is None:
        return None
    is_chosen = kind in ("stored", "local") and site.cwe in _USER_MAY_CHOOSE and (kind, site.cwe) != ("stored", 79)
    weight = _UNSURE if is_chosen else _WEIGHTS[kind]
    return verdict._replace(score=verdict.score * weight * trust * (0.85 if label.flags & SHARED else 1))


def trust_after(detours: int) -> float:
    """Each procedure that the value came back from may have made it safe in a way that was not understood."""
    return _PER_STEP ** min(max(detours - _FEW_DETOURS, 0), _MOST_DOUBTED)


def _text(site: SinkSite, kind: str, label: Label) -> Verdict | None:
    flags, cwe = label.flags, site.cwe
    if flags & NUMBER or characters.is_harmless(flags, cwe):
        return None
    if cwe == 22 and kind == "local" and flags & ANYWHERE:  # the user names a file of their own
        return Verdict(cwe, _UNSURE * _UNSURE)
    is_unsure = (
        characters.is_inspected(flags, cwe)
        or (cwe in (601, 918) and flags & BEHIND_UNKNOWN)
        or (cwe in (22, 79) and kind == "stored" and flags & ALONE)
    )
    return Verdict(cwe, _UNSURE if is_unsure else 1)


def _length(site: SinkSite, label: Label) -> Verdict | None:
    flags = label.flags
    if flags & (SCALAR | LIMITED):
        return None
    if site.capacity is None:
        return None if flags & (UPPER | SIZED) else Verdict(120, _UNSURE if label.bound < NO_BOUND else 0.8)
    if label.bound <= site.capacity:
        return None
    return Verdict(120, 1, f"it may be longer than the {site.capacity} characters that fit")


def _number(site: SinkSite, label: Label, language: str) -> Verdict | None:
    flags, bound, cwe = label.flags, label.bound, site.cwe
    if cwe == 369:
        return None if flags & (NONZERO | INDIRECT) else Verdict(cwe, 1, "nothing checks that it is not zero")
    if site.capacity == EMPTY:
        return None if flags & (NONZERO | INDIRECT) else Verdict(cwe, 1, "nothing checks that it is not zero")
    is_limited = flags & (UPPER | LIMITED)
    if not flags & UNWRAPPED and not is_limited:
        return Verdict(191, 0.9, "it may be smaller than what is subtracted from it, and so wrap around")
    if cwe in _AMOUNTS:
        if flags & INDIRECT or bound <= _MODEST_AMOUNT or is_limited:
            is_negative = cwe == 789 and language == "c" and not flags & (LOWER | INDIRECT)
            return Verdict(cwe, 0.85, "nothing checks that it is not negative") if is_negative else None
        if cwe == 789 and language == "c" and not flags & UNSCALED:
            return Verdict(190, 1, "the product may overflow, so that the buffer is too small")
        return Verdict(cwe, 1, "nothing limits it")
    if site.capacity is not None and bound > site.capacity and not flags & LIMITED:
        return Verdict(cwe, 1, f"it may be larger than {site.capacity}")
    if flags & INDIRECT:
        is_unchecked = language == "swift" and cwe == 787 and not flags & (UPPER | LIMITED | SIZED | COMPARED)
        return Verdict(cwe, 0.75, "nothing limits it") if is_unchecked else None
    if site.capacity is None and not is_limited and not flags & SIZED:
        return Verdict(cwe, _UNSURE if flags & COMPARED or (cwe == 129 and bound < 256) else 0.85, "nothing limits it")
    return None if flags & (LOWER | SIZED) else Verdict(cwe, 0.9, "nothing checks that it is not negative")
