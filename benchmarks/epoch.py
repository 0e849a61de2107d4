"""Time a training epoch on the device-mapping kernels: poem against the same network in PyTorch Geometric.

    python benchmarks/epoch.py --data data/devmap [--device cuda] [--width 100]

Every variant has the same weights, batches, head and optimizer, and must give the same embeddings.
poem is charged a fiftieth of its planning for each epoch. The others' preparation is free.
"""

import argparse
import copy
import statistics
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch_geometric.nn import MessagePassing, global_add_pool
from torch_geometric.utils import spmm, to_torch_csr_tensor

from poem.learn import training
from poem.learn.ranks import ALONE
from poem.learn.settings import Settings, choose_device
from poem.tasks import devmap
from poem.toolchain.machine import cpu_name

EPOCHS_IN_A_RUN = 50


class Sum(MessagePassing):
    """Given a sparse matrix, PyG fuses gathering and summing. Given an edge index, it scatters."""

    def forward(self, messages, edges, size):
        return self.propagate(edges, x=(messages, None), size=size)

    def message_and_aggregate(self, adj_t, x):
        return spmm(adj_t, x[0])


class PygView:
    """One view of a batch. Each relation's MLP runs once for each node that sends on it, not for each edge."""

    def __init__(self, view, style, device):
        self.style, self.sum, self.graph_count = style, Sum(), view.graph_count
        self.lookup, size = view.lookup.to(device), len(view.word_ids)
        self.word_ids, self.graph_ids = (torch.from_numpy(ids).to(device) for ids in (view.word_ids, view.graph_ids))
        self.senders, edges, offset = [], [], 0
        for senders, receivers in view.channels:
            distinct, places = np.unique(senders, return_inverse=True)
            self.senders.append(torch.from_numpy(distinct).to(device))
            edges.append(torch.from_numpy(np.stack([places + offset, receivers])).to(device))
            offset += len(distinct) if style != "sparse, by relation" else 0
        sizes = [len(senders) for senders in self.senders]
        if style != "sparse, by relation":
            edges, sizes = [torch.cat(edges, 1)], [offset]
        self.sizes = [(count, size) for count in sizes]
        self.edges = [self._prepared(pairs, size) for pairs, size in zip(edges, self.sizes, strict=True)]

    def _prepared(self, pairs, size):
        if self.style == "scatter":
            return pairs
        return to_torch_csr_tensor(pairs.flip(0), torch.ones(pairs.shape[1], device=pairs.device), size[::-1])

    def sums(self, encoder, vectors):
        states = encoder.project(self.lookup @ vectors).index_select(0, self.word_ids)
        sums = [global_add_pool(states, self.graph_ids, self.graph_count)]
        for layer in encoder.layers:
            if self.style == "sparse, by relation":
                messages = [
                    mlp(states.index_select(0, nodes)) for mlp, nodes in zip(layer.messages, self.senders, strict=True)
                ]
            else:
                parts = states.index_select(0, torch.cat(self.senders)).split([len(nodes) for nodes in self.senders])
                messages = [torch.cat([mlp(part) for mlp, part in zip(layer.messages, parts, strict=True)])]
            first, *rest = (self.sum(*one) for one in zip(messages, self.edges, self.sizes, strict=True))
            states = layer.aggregate(sum(rest, first))
            sums.append(global_add_pool(states, self.graph_ids, self.graph_count))
        return torch.cat(sums, 1)


class PygBatch:
    def __init__(self, batch, samples, network, style):
        graphs = {samples.rows[row].key: samples.rows[row].graph for row in batch.rows.tolist()}
        self.views = [PygView(view, style, batch.rows.device) for view in network.batch(list(graphs.values()))]
        self.rows, self.aux, self.graph_of_row = batch.rows, batch.aux, batch.graph_of_row

    def embeddings(self, network):
        sums = [view.sums(encoder, network.vectors) for view, encoder in zip(self.views, network.encoders, strict=True)]
        return self.graph_of_row @ network.read_out(torch.cat(sums, 1))

    def logits(self, network):
        return network(self.embeddings(network), self.aux)


class PygBatches(list):
    ranks = ALONE

    def in_order(self, indexes):
        return (self[index] for index in indexes)


def seconds(device, function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    if device.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data/devmap"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--width", type=int, default=Settings().architecture.width)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Sparse")
    device = choose_device(options.device)
    settings = Settings(replace(Settings().architecture, width=options.width))
    samples = devmap.load(options.data, "amd")[0]
    network = training.starting_network(samples, samples.classes(), settings, None).to(device)
    planning, planned = seconds(
        device, training.plan_training, samples, training.Outputs.of(samples), network, settings
    )
    start = training.start_run(network, planned, settings)

    variants = {"poem": planned}
    for style in ("scatter", "sparse, by relation", "sparse, one product"):
        batches = PygBatches(PygBatch(batch, samples, network, style) for batch in planned.batches)
        for theirs, ours in zip(batches, planned.batches, strict=True):
            torch.testing.assert_close(theirs.embeddings(network), ours.embeddings(network), atol=1e-2, rtol=1e-2)
        variants[f"PyG, {style}"] = replace(planned, batches=batches)
    states = {name: copy.deepcopy(start) for name in variants}
    times = {name: [] for name in variants}
    for _ in range(options.repeats + 1):  # in turn, so that a slow spell hits all alike; the first warms up
        for name, data in variants.items():
            times[name].append(seconds(device, training.train_epoch, states[name], data, settings)[0])

    graphs = {row.key: row.graph for row in samples.rows}.values()
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else cpu_name()
    print(f"{len(graphs)} graphs, {sum(map(len, graphs))} nodes, width {options.width}")
    print(f"{hardware}, {torch.get_num_threads()} threads, torch {torch.__version__}")
    medians = {name: statistics.median(taken[1:]) for name, taken in times.items()}
    for name, median in medians.items():
        print(f"{name:26} {median:7.3f} s an epoch")
    ours = medians.pop("poem") + planning / EPOCHS_IN_A_RUN
    print(f"{'planning':26} {planning:7.3f} s once")
    print(f"poem is {min(medians.values()) / ours:.1f} times faster than the fastest PyG variant")


if __name__ == "__main__":
    main()
