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
from poem.learn.settings import Settings, choose_device
from poem.learn.supervised import calibrate, plan_training
from poem.learn.trainer import Trainer
from poem.learn.training import optimization_of, starting_network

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


def _no_plans(graphs):
    """PyG gets poem's batches, and pays for none of its plans."""
    return []


def _prepared(samples, network, style):
    """For poem, the style is None."""
    with patch.object(network, "plan", _no_plans) if style else nullcontext():
        data = plan_training(samples, samples, network, SETTINGS)
        if style:
            data.planned = PygBatches(PygBatch(batch, samples, network, style) for batch in data.planned)
    return data


def _trainer(network):
    return Trainer(network, optimization_of(SETTINGS), SETTINGS.seed)


def _epoch(trainer, data):
    objective = data.objective()
    is_pyg = isinstance(data.planned, PygBatches)  # which keeps all of torch's threads
    trainer.train_epoch(replace(objective, torch_threads=None) if is_pyg else objective)
    if trainer.network.vectors.is_cuda:
        torch.cuda.synchronize()


def _epoch_seconds(samples, network, repeats):
    """poem is charged its share of planning and of the first epoch, which ends the planning. PyG's come free."""
    calibrate(network, _prepared(samples, network, None).planned)
    networks = {style: copy.deepcopy(network) for style in (None, *STYLES)}
    variants = {style: _prepared(samples, own, style) for style, own in networks.items()}
    with torch.no_grad():
        for style in STYLES:
            for theirs, ours in zip(variants[style].planned, variants[None].planned, strict=True):
                torch.testing.assert_close(theirs.embeddings(network), ours.embeddings(network), atol=1e-2, rtol=1e-2)
    times = in_turn({style: partial(_epoch, _trainer(networks[style]), variants[style]) for style in networks}, repeats)
    fresh = copy.deepcopy(network)
    first = seconds(lambda: _epoch(_trainer(fresh), _prepared(samples, fresh, None)))
    return times | {None: (first + (EPOCHS_IN_A_RUN - 1) * times[None]) / EPOCHS_IN_A_RUN}


@torch.no_grad()
def _predict(samples, network, style):
    with patch.object(network, "plan", _no_plans) if style else nullcontext():
        for batch in Batches(samples, network):
            (PygBatch(batch, samples, network, style) if style else batch).logits(network.eval()).cpu()


def _peak_megabytes(samples, network, style):
    """What preparing the batches and training on them adds to the graphs and the libraries."""
    with patch("poem.nn.classifier.FEWEST_FUSED_NODES", 0):  # Numba loads its compiler on first use
        network.pool(network.plan([min((row.graph for row in samples.rows), key=len)])).sum().backward()
    trainer = _trainer(network)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts anew
    before = _peak_so_far(network)
    _epoch(trainer, _prepared(samples, network, style))
    return (_peak_so_far(network) - before) / 2**20


def _peak_so_far(network):
    if network.vectors.is_cuda:
        return torch.cuda.max_memory_allocated()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
