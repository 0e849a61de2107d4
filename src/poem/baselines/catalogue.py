"""The methods that run only on request: the rivals of the paper's Table II, and the variants of POEM."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from poem.baselines.deeptune import DeepTune, Inst2vec
from poem.baselines.flaw_lstms import Lin, MuVulDeePecker
from poem.baselines.gated import GatedGraphs
from poem.baselines.method import Method
from poem.baselines.network import Poem
from poem.baselines.neural import Rival
from poem.baselines.neurovectorizer import NeuroVectorizer
from poem.errors import check_choice
from poem.learn.settings import PRESETS
from poem.nn.network import VARIANTS

EVERY = "all"
NEURAL_RIVALS: dict[str, Rival] = {
    "deeptune": DeepTune(),
    "inst2vec": Inst2vec(),
    "gnn-ast": GatedGraphs(graph="ast"),
    "gnn-cdfg": GatedGraphs(graph="cdfg"),
    "neurovectorizer": NeuroVectorizer(),
    "lin": Lin(),
    "muvuldeepecker": MuVulDeePecker(),
}
_MOST_ROUNDS = 8


def choose_names(names: Sequence[str], usual: Iterable[str], others: Iterable[str]) -> list[str]:
    """Those asked for. With none it is the usual ones, and with `all` the others too."""
    usual = list(usual)
    known = [*usual, *others]
    for name in names:
        check_choice("method", name, [*known, EVERY])
    return known if EVERY in names else list(names) or usual


def choose_methods(
    names: Sequence[str], usual: Mapping[str, Method], others: Mapping[str, Method]
) -> dict[str, Method]:
    return {name: {**usual, **others}[name] for name in choose_names(names, usual, others)}


def neural_rival(name: str, **training: Any) -> Rival:
    """With other training settings, where they are not None."""
    rival, given = NEURAL_RIVALS[name], {key: value for key, value in training.items() if value is not None}
    return replace(rival, training=replace(rival.training, **given))


def variants_of(poem: Poem, epochs: int | None) -> dict[str, Method]:
    """None has trees, which would hide how the networks differ."""

    def changed(**shape: Any) -> Poem:
        return replace(
            poem, settings=replace(poem.settings, architecture=replace(poem.settings.architecture, **shape), trees=0)
        )

    return {
        "paper": replace(poem, settings=replace(PRESETS["paper"], epochs=epochs or PRESETS["paper"].epochs)),
        "network": changed(),
        **{name: changed(variant=name) for name in VARIANTS if name != "poem"},
        **{f"rounds-{rounds}": changed(rounds=rounds) for rounds in range(1, _MOST_ROUNDS + 1)},
    }
