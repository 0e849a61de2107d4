"""The case study: a coarsening factor for a kernel that training never saw, on four GPUs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from poem.experiment.methods.catalogue import choose_names, neural_rival
from poem.experiment.methods.handcrafted import Magni
from poem.experiment.run import Methods, Run
from poem.experiment.scores import Scores, speedup_scores
from poem.experiment.splits import leave_one_out
from poem.experiment.study import ChartOf, Layout, Setup, Study
from poem.learn.samples import Floats, Samples
from poem.report.tables import Line, aligned
from poem.tasks.opencl.coarsening import FACTORS
from poem.tasks.opencl.studies import devmap, published
from poem.tasks.opencl.studies.methods import Cascade, EncoderTransfer, PoemTransfer, RivalTransfer
from poem.tasks.opencl.studies.published import GPUS, Choices

SEEDS = 5  # for POEM; a rival gets one
_NETWORKS, _CONTROLS = ("poem", "no-transfer"), ("constant", "always-2", "oracle")
_NEURAL_RIVALS = ("deeptune", "inst2vec", "gnn-ast", "gnn-cdfg")


class CoarseningScores(Scores):
    speedup_by_seed: list[float]


def reproduce(setup: Setup, run: Run) -> None:
    kernels = published.load(setup.data, run.jobs)
    names = choose_names(setup.methods, (*_NETWORKS, "encoder", *_CONTROLS), ("magni", *_NEURAL_RIVALS))
    gains = kernels.measured
    methods = _methods(names, kernels, setup, run)
    outcomes = run.cross_validate(kernels, leave_one_out(kernels.ids, "kernel"), methods, here=True)
    choices = {}
    for name in names:
        by_seed = [outcome.predictions.argmax(2) for key, outcome in outcomes.items() if key.split()[0] == name]
        choices[name] = published.capped(np.array(by_seed or [_control(name, gains)]), gains)
    for gpu, places in (*((gpu, [number]) for number, gpu in enumerate(GPUS)), ("all", range(len(GPUS)))):
        for name, chosen in choices.items():
            run.add_scores(name, gpu, _score(chosen, kernels, places))
    for number, gpu in enumerate(GPUS):
        factors = {name: np.take(FACTORS, chosen[:, :, number]).tolist() for name, chosen in choices.items()}
        run.datasets[gpu] = {"rows": kernels.ids, **factors}
    lost = (np.nanmax(gains, 2) - _chosen_gains(choices[names[0]], gains)).mean((0, 2))
    said = [f"ran at {share:.2f} of its best speed" for share in np.exp(-lost)]
    run.review.add_losses("all", names[0], kernels.rows, lost, said.__getitem__)


def _methods(names: Sequence[str], kernels: Samples, setup: Setup, run: Run) -> Methods:
    """Those that learn. A network is there once for each seed, as `NAME SEED`."""
    methods = dict[str, Cascade | EncoderTransfer | PoemTransfer | RivalTransfer]()
    mapping = _mapping(kernels, setup, run) if {"poem", *_NEURAL_RIVALS} & set(names) else Samples(())
    seeds = run.facts["seeds"] = [(run.seed + number) % 2**32 for number in range(SEEDS)]
    saved = next((name for name in _NETWORKS if name in names), None)
    for name in names:
        if name == "magni":
            run.methods[name] = Magni()
            methods[name] = Cascade(dict(zip(kernels.ids, published.load_components(setup.data), strict=True)))
        elif name in _NEURAL_RIVALS:
            rival = run.methods[name] = neural_rival(name, epochs=setup.epochs)
            methods[name] = RivalTransfer(rival, mapping)
        elif name == "encoder":
            settings = run.methods[name] = replace(setup.settings, trees=0)
            graphs = _mapping(kernels, setup, run, "source"), published.load(setup.data, run.jobs, "source")
            methods |= {
                f"{name} {seed}": EncoderTransfer(replace(settings, seed=seed), *graphs, run.device) for seed in seeds
            }
        elif name in _NETWORKS:
            settings = run.methods[name] = replace(setup.settings, trees=0)
            for seed in seeds:
                folder = run.file and run.file.parent if (name, seed) == (saved, run.seed) else None
                rows = mapping if name == "poem" else None
                methods[f"{name} {seed}"] = PoemTransfer(replace(settings, seed=seed), rows, run.device, folder)
    return methods


def _mapping(kernels: Samples, setup: Setup, run: Run, ir: str = "auto") -> Samples:
    every = devmap.load(setup.data.resolve().with_name("devmap"), "amd", run.jobs, ir)[0]
    mapping = published.without_lookalikes(every, kernels)
    run.facts["pretraining_rows"] = {"used": len(mapping), "left_out": len(every) - len(mapping)}
    return mapping


def _control(name: str, gains: Floats) -> Choices:
    if name == "oracle":
        return np.array(np.nanargmax(gains, 2))
    if name == "always-2":
        return np.full(gains.shape[:2], FACTORS.index(2))
    gains = published.with_caps(gains)  # the best single factor for each GPU, on the other kernels
    return np.array((gains.sum(0) - gains).argmax(2))


def _chosen_gains(choices: Choices, gains: Floats) -> Floats:
    """(seeds, kernels, GPUs)"""
    return np.take_along_axis(gains[None], choices[..., None], -1)[..., 0]


def _score(choices: Choices, kernels: Samples, gpus: Sequence[int]) -> CoarseningScores:
    logs = _chosen_gains(choices, kernels.measured)[:, :, list(gpus)]
    best = np.nanmax(kernels.measured, 2)[:, list(gpus)]
    return {
        **speedup_scores(logs.mean((0, 2)), kernels.ids),
        "speedup_by_seed": np.exp(logs.mean((1, 2))).tolist(),
        "oracle_speedup": float(np.exp(best.mean())),
        "accuracy": float(np.mean(logs == best)),
        "rows": len(kernels),
        "routes": kernels.routes(),
    }


def coarsening_cells(lines: Sequence[Line]) -> list[dict[str, str]]:
    """A row for each method, and a column for each GPU."""
    rows: dict[str, dict[str, str]] = {}
    for line in lines:
        row = rows.setdefault(line["method"], {"method": line["method"]})
        row[line["dataset"]] = f"{line['speedup']:.3f}"
        if line["dataset"] == "all":
            (low, high), seeds = line["speedup_interval"], line["speedup_by_seed"]
            row["95% interval"] = f"{low:.2f} to {high:.2f}"
            row["seeds"] = f"{min(seeds):.2f} to {max(seeds):.2f}" if len(seeds) > 1 else "-"
    return list(rows.values())


def coarsening_table(lines: Sequence[Line]) -> str:
    routes = ", ".join(f"{count} {route}" for route, count in sorted(lines[0]["routes"].items()))
    note = f"speedup over factor 1, with each of {lines[0]['rows']} kernels left out in turn; routes: {routes}"
    if {line["method"] for line in lines} & {"poem", "no-transfer"}:
        note += "\nbeside the report is a model for each GPU, for `poem coarsen --model`"
    return f"{aligned(coarsening_cells(lines))}\n{note}\n"


_LAYOUT = Layout(
    "Thread coarsening", coarsening_cells, coarsening_table, [ChartOf("speedup", "Speedup over factor 1", "Figure 6")]
)
STUDY = Study(reproduce, ("kernel",), check_data=published.load_components, layout=_LAYOUT)
