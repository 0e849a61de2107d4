"""The paper's claims beside what the result files say, for update_docs.py."""

from result_files import by_method

from poem.experiment.methods.catalogue import NEURAL_RIVALS

RIVALS = ("grewe", "magni", *NEURAL_RIVALS)
VARIANTS = ("rgcn", "vanilla-ast", "ast-only", "ir-only", "concat")
NO, WITHIN_NOISE, YES = VERDICTS = ("no", "ahead, within noise", "yes")


def _shown(line, figure):
    return f"{line[figure]:.2f}" if figure == "speedup" else f"{line[figure]:.1%}"


def _ahead(name, dataset, figure, others=RIVALS, own="poem"):
    lines = by_method(name, dataset)
    first = lines[own]
    best = max((line for method, line in lines.items() if method in others), key=lambda line: line[figure])
    if first[figure] <= best[figure]:
        verdict = NO
    else:
        verdict = YES if first[figure] > best[f"{figure}_interval"][1] else WITHIN_NOISE
    return f"{_shown(first, figure)} against {_shown(best, figure)} for `{best['method']}`", verdict


def _at_least(name, least, datasets):
    speedups = {dataset: by_method(name, dataset)["poem"]["speedup"] for dataset in datasets}
    found = ", ".join(f"{speedup:.2f} on {dataset}" for dataset, speedup in speedups.items())
    return found, YES if min(speedups.values()) >= least else NO


def finds_flaws_best():
    """It must hold on real fixes and on Juliet. The controls count too, since the rivals may not have run on both."""
    others = (*RIVALS, "tokens", "length")
    (on_real, real_verdict), (on_juliet, juliet_verdict) = (
        _ahead("vulnerability-grouped", dataset, "balanced_accuracy", others) for dataset in ("real-c", "juliet-c")
    )
    return f"real fixes: {on_real}; Juliet: {on_juliet}", min(real_verdict, juliet_verdict, key=VERDICTS.index)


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
        "It finds flaws in C best (Table IV)": finds_flaws_best(),
        "Its network beats its variants (Figure 10)": _ahead(
            "variants/devmap-random", "amd", "accuracy", VARIANTS, "network"
        ),
    }
    return [{"the paper's claim": claim, "here": found, "holds": verdict} for claim, (found, verdict) in claims.items()]
