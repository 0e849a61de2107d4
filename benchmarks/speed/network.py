"""Training and prediction, beside the best of three styles of PyTorch Geometric."""

import copy
import multiprocessing
import re
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch
from corpora import samples_by_name
from pyg import STYLES, PygBatch, PygBatches
from timing import Figure, in_turn, seconds

from poem.learn.batches import Batches
from poem.learn.checkpoint import RunState
from poem.learn.epochs import Outputs, plan_training, start_run, train_epoch
from poem.learn.settings import Settings, choose_device
from poem.learn.training import starting_network

EPOCHS_IN_A_RUN = 50
SETTINGS = Settings()
warnings.filterwarnings("ignore", "Sparse")


def figures(options):
    device = choose_device(options.device)
    for name, samples in samples_by_name(options.data):
        network = starting_network(samples, samples.classes(), SETTINGS, None).to(device)
        epochs = _epoch_seconds(samples, network, options.repeats)
        best = min(STYLES, key=epochs.get)
        yield Figure(f"an epoch on {name}", epochs[None], f"PyG, {best}", epochs[best])
        memory = {style: _in_new_process(_peak_megabytes, samples, network, style) for style in (None, best)}
        yield Figure(f"memory of training on {name}", memory[None], f"PyG, {best}", memory[best], "MB")
        calls = {style: partial(_predict, samples, network, style) for style in (None, *STYLES)}
        times = in_turn(calls, options.repeats)
        best = min(STYLES, key=times.get)
        yield Figure(f"predicting {name}, planning included", times[None], f"PyG, {best}", times[best])


class _Unplanned:
    """Stands in for the network, so that PyG gets poem's batches and pays for none of its plans."""

    def __init__(self, network):
        self.vectors = network.vectors

    def plan(self, graphs):
        return []


def _prepared(samples, network, style):
    """For poem, the style is None."""
    planner = _Unplanned(network) if style else network
    data = plan_training(samples, Outputs.of(samples), planner, SETTINGS)
    if style:
        return replace(data, batches=PygBatches(PygBatch(batch, samples, network, style) for batch in data.batches))
    return data


def _epoch(state, data):
    with patch("torch.set_num_threads") if isinstance(data.batches, PygBatches) else nullcontext():  # PyG keeps all
        train_epoch(state, data, SETTINGS)
    if state.network.vectors.is_cuda:
        torch.cuda.synchronize()


def _epoch_seconds(samples, network, repeats):
    """poem is charged its share of planning and of the first epoch, which ends the planning. PyG's come free."""
    variants = {style: _prepared(samples, network, style) for style in (None, *STYLES)}
    start = start_run(network, variants[None], SETTINGS)
    with torch.no_grad():
        for style in STYLES:
            for theirs, ours in zip(variants[style].batches, variants[None].batches, strict=True):
                torch.testing.assert_close(theirs.embeddings(network), ours.embeddings(network), atol=1e-2, rtol=1e-2)
    times = in_turn({style: partial(_epoch, copy.deepcopy(start), data) for style, data in variants.items()}, repeats)
    first = seconds(lambda: _epoch(copy.deepcopy(start), _prepared(samples, network, None)))
    return times | {None: (first + (EPOCHS_IN_A_RUN - 1) * times[None]) / EPOCHS_IN_A_RUN}


@torch.no_grad()
def _predict(samples, network, style):
    for batch in Batches(samples, _Unplanned(network) if style else network):
        (PygBatch(batch, samples, network, style) if style else batch).logits(network.eval()).cpu()


def _peak_megabytes(samples, network, style):
    """What preparing the batches and training on them adds to the graphs and the libraries."""
    with patch("poem.nn.network.FEWEST_FUSED_NODES", 0):  # Numba loads its compiler on first use
        network.sums(network.plan([min((row.graph for row in samples.rows), key=len)])).sum().backward()
    optimizer = torch.optim.AdamW(network.parameters(), SETTINGS.learning_rate, fused=True)
    state = RunState(network, copy.deepcopy(network), optimizer)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts anew
    before = _peak_so_far(network)
    _epoch(state, _prepared(samples, network, style))
    return (_peak_so_far(network) - before) / 2**20


def _peak_so_far(network):
    if network.vectors.is_cuda:
        return torch.cuda.max_memory_allocated()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
