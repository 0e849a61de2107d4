"""How sure a report is, from the checker that made it and from its path."""

from collections.abc import Sequence

from poem.tasks.scan.analyzer.kinds import Kind

_LEAST = 0.3
_NEAR_A_GUESS = 0.6


def score_of(kind: Kind, path: Sequence[str], detail: str, nearness_of_guess: int) -> float:
    """0 for what is more likely an effect of the mending than a flaw."""
    if nearness_of_guess == 2 and kind.cwe not in (415, 416):
        return 0
    assumed = sum(note.startswith("Assuming") for note in path)
    score = kind.score - kind.doubt * assumed
    if nearness_of_guess and kind.cwe in (457, 401):
        score = min(score, _NEAR_A_GUESS)
    return round(max(score, _LEAST), 2)
