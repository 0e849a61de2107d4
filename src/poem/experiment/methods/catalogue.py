"""Methods by name: the controls, the rivals of the paper's Table II, and the variants of POEM."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from poem.experiment.methods.controls import GraphCounts, Majority, TokenGrams, Trees
from poem.experiment.methods.deeptune import DeepTune, Inst2vec
from poem.experiment.methods.flaw_lstms import Lin, MuVulDeePecker
from poem.experiment.methods.gated import GatedGraphs
from poem.experiment.methods.grewe import Grewe
from poem.experiment.methods.magni import Magni
from poem.experiment.methods.method import Method
from poem.experiment.methods.network import Poem
from poem.experiment.methods.neural import Rival
from poem.experiment.methods.neurovectorizer import NeuroVectorizer
from poem.learn.settings import PRESETS
from poem.nn.classifier import VARIANTS
from poem.support.errors import PoemError, check_choice


@dataclass(frozen=True)
class Baseline:
    """A method, and which tables suit it."""

    method: Method
    predicts_amounts: bool = False  # besides classes
    needs_aux: bool = False
    columns: tuple[str, ...] = ()  # of numbers that it reads by name


BASELINES = {
    "majority": Baseline(Majority(), predicts_amounts=True),
    "tokens": Baseline(TokenGrams(), predicts_amounts=True),
    "no-code": Baseline(Trees(), predicts_amounts=True, needs_aux=True),
    "graph-counts": Baseline(GraphCounts()),
    "grewe": Baseline(Grewe(), columns=Grewe.COLUMNS),
    "magni": Baseline(Magni(), needs_aux=True),
    "deeptune": Baseline(DeepTune()),
    "inst2vec": Baseline(Inst2vec()),
    "gnn-ast": Baseline(GatedGraphs(graph="ast")),
    "gnn-cdfg": Baseline(GatedGraphs(graph="cdfg")),
    "neurovectorizer": Baseline(NeuroVectorizer()),
    "lin": Baseline(Lin()),
    "muvuldeepecker": Baseline(MuVulDeePecker()),
}
EVERY = "all"
_USUAL = ("poem", "majority", "tokens", "no-code")
_MOST_ROUNDS = 8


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
    known = {"poem": poem, **{name: baseline(name, epochs=epochs) for name in BASELINES}, **variants_of(poem, epochs)}
    chosen = choose_names(names, _USUAL, known)
    for name, entry in BASELINES.items():
        if regression and not entry.predicts_amounts:
            obstacle = "predicts classes, not amounts"
        elif entry.needs_aux and not has_aux:
            obstacle = "learns from auxiliary inputs alone; name their columns with --aux"
        else:
            obstacle = None
        if obstacle and name in names:
            raise PoemError(f"{name} {obstacle}")
        if name in chosen and name not in names and (obstacle or entry.columns):
            chosen.remove(name)
    return {name: known[name] for name in chosen}


def columns_of(names: Iterable[str]) -> list[str]:
    return [column for name in names if name in BASELINES for column in BASELINES[name].columns]


def baseline(name: str, **training: Any) -> Method:
    """A neural one gets these training settings, where they are not None."""
    method, given = BASELINES[name].method, {key: value for key, value in training.items() if value is not None}
    return replace(method, training=replace(method.training, **given)) if isinstance(method, Rival) else method


def neural_rival(name: str, **training: Any) -> Rival:
    """For a study that needs more of it than `fit`."""
    rival = baseline(name, **training)
    assert isinstance(rival, Rival), f"{name} is not neural"
    return rival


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
