"""The paper's claims beside what the result files say, for update_docs.py."""

from pathlib import Path

from poem.experiment.methods.catalogue import BASELINES
from poem.experiment.methods.neural import Rival
from poem.experiment.results import read_results

RESULTS = Path(__file__).parent / "results"
RIVALS = ("grewe", "magni", *(name for name, entry in BASELINES.items() if isinstance(entry.method, Rival)))
VARIANTS = ("rgcn", "vanilla-ast", "ast-only", "ir-only", "concat")


def scores(name):
    """With those of the rivals, which run apart on the same folds."""
    files = [*RESULTS.glob(f"{name}.json"), *sorted((RESULTS / "rivals").rglob(f"{name}.json"), reverse=True)]
    lines = [line for file in files for line in read_results(file)["scores"]]
    datasets = [line["dataset"] for line in lines]
    return sorted(lines, key=lambda line: datasets.index(line["dataset"]))


def _shown(line, figure):
    return f"{line[figure]:.2f}" if figure == "speedup" else f"{line[figure]:.1%}"


def _ahead(name, dataset, figure, others=RIVALS, own="poem"):
    lines = {line["method"]: line for line in scores(name) if line["dataset"] == dataset}
    rivals = [line for method, line in lines.items() if method in others]
    if not rivals:
        return "", "not measured"
    first, best = lines[own], max(rivals, key=lambda line: line[figure])
    if first[figure] <= best[figure]:
        verdict = "no"
    else:
        verdict = "yes" if first[figure] > best[f"{figure}_interval"][1] else "ahead, within noise"
    return f"{_shown(first, figure)} against {_shown(best, figure)} for `{best['method']}`", verdict


def _at_least(name, least, datasets):
    own = [line for line in scores(name) if line["method"] == "poem" and line["dataset"] in datasets]
    found = ", ".join(f"{line['speedup']:.2f} on {line['dataset']}" for line in own)
    return found, "yes" if all(line["speedup"] >= least for line in own) else "no"


def claim_table():
    claims = {
        "POEM maps devices most accurately (Figure 5)": _ahead("devmap-random", "amd", "accuracy"),
        "Its mapping gains most (Figure 4)": _ahead("devmap-random", "amd", "speedup"),
        "Its mapping gains 1.8 on AMD": _at_least("devmap-random", 1.8, ["amd"]),
        "Its mapping gains 1.32 on NVIDIA": _at_least("devmap-random", 1.32, ["nvidia"]),
        "Its coarsening gains on every GPU (Figure 6)": _at_least(
            "coarsening-kernel", 1, ["hd5900", "tahiti", "gtx480", "k20c"]
        ),
        "Its coarsening gains most": _ahead("coarsening-kernel", "all", "speedup"),
        "Its pragmas gain most (Figure 7)": _ahead("vectorization-family", "reassociation", "speedup"),
        "It finds flaws in C best (Table IV)": _ahead("vulnerability-grouped", "juliet-c", "balanced_accuracy"),
        "Its network beats its variants (Figure 10)": _ahead(
            "variants/devmap-random", "amd", "accuracy", VARIANTS, "network"
        ),
    }
    return [{"the paper's claim": claim, "here": found, "holds": verdict} for claim, (found, verdict) in claims.items()]
