"""Methods by name: the controls, the rivals of the paper's Table II, and the variants of POEM."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from poem.experiment.methods.controls import GraphCounts, Majority, TokenGrams, Trees
from poem.experiment.methods.deeptune import DeepTune, Inst2vec
from poem.experiment.methods.flaw_lstms import Lin, MuVulDeePecker
from poem.experiment.methods.gated import GatedGraphs
from poem.experiment.methods.handcrafted import Grewe, Magni
from poem.experiment.methods.method import Embedder, Method, Predictor
from poem.experiment.methods.neural import Rival
from poem.experiment.methods.neurovectorizer import NeuroVectorizer
from poem.learn.model import embeddings, probabilities
from poem.learn.samples import Samples
from poem.learn.settings import PRESETS, Settings, choose_device
from poem.learn.training import fit
from poem.nn.classifier import VARIANTS
from poem.support.errors import PoemError, check_choice

CLASSICAL: dict[str, Method] = {
    "majority": Majority(),
    "tokens": TokenGrams(),
    "no-code": Trees(),
    "graph-counts": GraphCounts(),
    "grewe": Grewe(),
    "magni": Magni(),
}
NEURAL_RIVALS: dict[str, Rival] = {
    "deeptune": DeepTune(),
    "inst2vec": Inst2vec(),
    "gnn-ast": GatedGraphs(graph="ast"),
    "gnn-cdfg": GatedGraphs(graph="cdfg"),
    "neurovectorizer": NeuroVectorizer(),
    "lin": Lin(),
    "muvuldeepecker": MuVulDeePecker(),
}
_PREDICT_AMOUNTS = ("majority", "tokens", "no-code")  # besides classes
_NEED_AUX = ("no-code", "magni")
EVERY = "all"
_USUAL = ("poem", "majority", "tokens", "no-code")
_MOST_ROUNDS = 8


@dataclass(frozen=True)
class Poem:
    """POEM itself as a method."""

    settings: Settings
    device: str  # `auto` is resolved where it trains, which may be another machine

    def fit(self, train: Samples, seed: int) -> Predictor:
        device = choose_device(self.device)
        model = fit(train, replace(self.settings, seed=seed), device)
        return Embedder(partial(probabilities, model, device=device), partial(embeddings, model, device=device))


def choose_names(names: Sequence[str], usual: Iterable[str], others: Iterable[str]) -> list[str]:
    """Those asked for. With none it is the usual ones, and with `all` the others too."""
    usual = list(usual)
    known = list(dict.fromkeys([*usual, *others]))
    for name in names:
        check_choice("method", name, [*known, EVERY])
    return known if EVERY in names else list(names) or usual


def choose_methods(names: Sequence[str], usual: Mapping[str, Method], **others: Method) -> dict[str, Method]:
    return {name: {**usual, **others}[name] for name in choose_names(names, usual, others)}


def methods_for_table(
    names: Sequence[str], poem: Poem, epochs: int | None, *, has_aux: bool, regression: bool
) -> dict[str, Method]:
    """One that does not suit the table is refused if it is named, and else left out."""
    rivals = {name: neural_rival(name, epochs=epochs) for name in NEURAL_RIVALS}
    known = {"poem": poem, **CLASSICAL, **rivals, **variants_of(poem, epochs)}
    chosen = choose_names(names, _USUAL, known)
    for name in CLASSICAL | rivals:
        if regression and name not in _PREDICT_AMOUNTS:
            obstacle = "predicts classes, not amounts"
        elif name in _NEED_AUX and not has_aux:
            obstacle = "learns from auxiliary inputs alone; name their columns with --aux"
        else:
            obstacle = None
        if obstacle and name in names:
            raise PoemError(f"{name} {obstacle}")
        if name in chosen and name not in names and (obstacle or columns_of([name])):
            chosen.remove(name)
    return {name: known[name] for name in chosen}


def columns_of(names: Iterable[str]) -> list[str]:
    """Those of numbers that these methods read by name."""
    return [column for name in names for column in getattr(CLASSICAL.get(name), "COLUMNS", ())]


def neural_rival(name: str, **training: Any) -> Rival:
    """With these training settings, where they are not None."""
    rival, given = NEURAL_RIVALS[name], {key: value for key, value in training.items() if value is not None}
    return replace(rival, training=replace(rival.training, **given))


def variants_of(poem: Poem, epochs: int | None) -> dict[str, Method]:
    """None has trees or the sparse path, which would hide how the networks differ."""

    def changed(**shape: Any) -> Poem:
        architecture = replace(poem.settings.architecture, **shape)
        return replace(poem, settings=replace(poem.settings, architecture=architecture, sparse=False, trees=0))

    return {
        "paper": replace(poem, settings=replace(PRESETS["paper"], epochs=epochs or PRESETS["paper"].epochs)),
        "network": changed(),
        **{name: changed(variant=name) for name in VARIANTS if name != "poem"},
        **{f"rounds-{rounds}": changed(rounds=rounds) for rounds in range(1, _MOST_ROUNDS + 1)},
    }
