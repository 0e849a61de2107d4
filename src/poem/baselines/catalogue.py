"""The methods that run only when they are named: POEM's variants and its neural rivals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from poem.baselines.deeptune import DeepTune, Inst2vec
from poem.baselines.flaw_lstms import Lin, MuVulDeePecker
from poem.baselines.gated import GatedGraphs
from poem.baselines.method import Method
from poem.baselines.network import Poem
from poem.errors import check_choice
from poem.learn.settings import PRESETS
from poem.nn.network import VARIANTS

Rival = TypeVar("Rival", DeepTune, Inst2vec, GatedGraphs, Lin, MuVulDeePecker)
_MOST_ROUNDS = 8


def choose_methods(
    names: Sequence[str], usual: Mapping[str, Method], others: Mapping[str, Method]
) -> dict[str, Method]:
    known = {**usual, **others}
    for name in names:
        check_choice("method", name, known)
    return {name: known[name] for name in names or usual}


def on_request(poem: Poem, epochs: int | None) -> dict[str, Method]:
    def changed(variant: str = "poem", rounds: int = poem.settings.architecture.rounds) -> Poem:
        shape = replace(poem.settings.architecture, variant=variant, rounds=rounds)
        return replace(poem, settings=replace(poem.settings, architecture=shape))

    def limited(rival: Rival) -> Rival:
        return replace(rival, training=replace(rival.training, epochs=epochs or rival.training.epochs))

    paper = replace(PRESETS["paper"], epochs=epochs or PRESETS["paper"].epochs)
    return {
        "deeptune": limited(DeepTune()),
        "inst2vec": limited(Inst2vec()),
        "gnn-ast": limited(GatedGraphs("ast")),
        "gnn-cdfg": limited(GatedGraphs("cdfg")),
        "lin": limited(Lin()),
        "muvuldeepecker": limited(MuVulDeePecker()),
        "paper": replace(poem, settings=paper),
        **{name: changed(name) for name in VARIANTS if name != "poem"},
        **{f"rounds-{rounds}": changed(rounds=rounds) for rounds in range(1, _MOST_ROUNDS + 1)},
    }
