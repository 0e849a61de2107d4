"""Pretrains an encoder without labels, on the functions in some `.graphs` files.

    python recipes/pretrain.py MODEL EPOCHS GRAPHS...

From a function's embedding, it must tell two bags of words. One holds the pieces of the names of the function, its
parameters and its locals, which no graph shows. The other holds the pieces of its labels, of which some are masked.
The source files must lie where the graphs say.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import nn

import poem
from poem.frontend.job import FRONT_END_VERSION
from poem.graph.program import fingerprint
from poem.learn.checkpoint import Checkpoint
from poem.learn.trainer import Objective, Optimization, Trainer, seeded
from poem.nn.classifier import Architecture
from poem.nn.headless import Headless
from poem.nn.vocabulary import learn_vocabulary, pieces_of
from poem.support.files import resumable

SEED = 0
NODES = range(30, 2500)  # smaller functions say nothing, and larger ones are mostly tables or generated
ROLES = {"function", "param", "local"}
BAG_WORDS = 3000
BATCH = 128
MASKED_SHARE = 0.1
FITTING_GRAPHS = 20_000  # for the scaling of the sums, and of the embedding
cached_pieces = lru_cache(maxsize=1 << 18)(lambda word: [sys.intern(piece) for piece in pieces_of(word)])


def bags_of(graph, source):
    roles = [index for index, word in enumerate(graph.words) if word in ROLES]
    spans = graph.spans[: graph.ast_size][np.isin(graph.word_ids[: graph.ast_size], roles)].tolist()
    names = {source[start:end] for start, end in spans}
    texts = [graph.function or "", *sorted(name.decode(errors="replace") for name in names)], graph.words
    return [tuple(dict.fromkeys(piece for text in part for piece in cached_pieces(text))) for part in texts]


def read_functions(files):
    """The distinct graphs, the file that each came from, and their two bags."""
    seen, found, read = set(), [], lru_cache(1)(lambda path: Path(path).read_bytes())
    for file in files:
        for graph in poem.load_graphs(file):
            if len(graph) in NODES and (key := fingerprint(graph)) not in seen:
                seen.add(key)
                found.append((graph, file, *bags_of(graph, read(graph.path))))
    return zip(*found, strict=True)


def targets_of(bags, projects):
    """(functions, words): shares that favour rare words. A word of few projects is their jargon, and is left out."""
    counts = Counter(word for bag in bags for word in bag)
    spread = Counter(word for _, word in {(own, word) for bag, own in zip(bags, projects, strict=True) for word in bag})
    fewest = min(3, len(set(projects)))
    words = [word for word, _ in counts.most_common() if spread[word] >= fewest][:BAG_WORDS]
    places, rarity = {word: n for n, word in enumerate(words)}, np.log1p([len(bags) / counts[word] for word in words])
    rows = [[places[word] for word in bag if word in places] for bag in bags]
    columns, sizes = np.array([column for row in rows for column in row]), list(map(len, rows))
    owners, weights = np.arange(len(rows)).repeat(sizes), rarity[columns] ** 2
    shares = (weights / np.bincount(owners, weights)[owners]).astype(np.float32)
    return csr_array((shares, (owners, columns)), (len(rows), len(words)))


def masked(graph, random):
    """A label with no pieces has a vector of zeros."""
    hidden = random.random(len(graph.words)) < MASKED_SHARE
    return replace(graph, words=tuple("" if hide else word for word, hide in zip(graph.words, hidden, strict=True)))


@torch.no_grad()
def sums_of(encoder, graphs):
    return torch.cat([encoder.pool(encoder.plan(graphs[n : n + BATCH])) for n in range(0, len(graphs), BATCH)])


@torch.no_grad()
def whiten(encoder, graphs):
    """Its embeddings get mean 0 and about the same variance in every direction, so that cosines compare them."""
    vectors, readout = encoder.read_out(sums_of(encoder, graphs)).double(), encoder.readout
    variances, directions = torch.linalg.eigh(vectors.T.cov())
    turn = (directions / (variances + 0.01 * variances.mean()).sqrt()).T.flip(0)
    readout.bias.copy_(turn @ (readout.bias - vectors.mean(0)))
    readout.weight.copy_(turn @ readout.weight.double())


def pretrain(files, epochs, checkpoint):
    graphs, projects, *bags = read_functions(files)
    targets, shape = [targets_of(part, projects) for part in bags], Architecture()
    del bags
    fitting = [graphs[index] for index in np.random.default_rng(SEED).permutation(len(graphs))[:FITTING_GRAPHS]]
    vocabulary, vectors = learn_vocabulary(graphs, shape.vector_size, SEED, groups=projects)
    with seeded(SEED):
        encoder = Headless(shape, vocabulary)
        heads = nn.ModuleList(nn.Linear(shape.embedding_size, target.shape[1]) for target in targets)
    encoder.vectors.data = torch.from_numpy(vectors)
    encoder.sum_scaler.fit(sums_of(encoder, fitting))
    for head, target in zip(heads, targets, strict=True):
        head.bias.data = torch.from_numpy(np.log(target.mean(0))).float()

    def batches(epoch, random):
        for rows in np.array_split(random.permutation(len(graphs)), steps):
            yield rows, encoder.plan([masked(graphs[row], random) for row in rows])

    def loss(batch):
        rows, embeddings = batch[0], encoder.embed(batch[1])
        wanted = (torch.from_numpy(target[rows].toarray()) for target in targets)
        return sum(map(nn.functional.cross_entropy, (head(embeddings) for head in heads), wanted))

    steps, network = max(1, len(graphs) // BATCH), nn.ModuleList([encoder, heads])
    schedule = Optimization(0.004, 0.01, warm_up_steps=100, decay_share=0.6, steps=steps * epochs)
    saved = Checkpoint(checkpoint, network, len(graphs), schedule)
    Trainer(network, schedule, SEED, checkpoint=saved).train(Objective(batches, loss, torch_threads=1), epochs)
    whiten(encoder, fitting)
    rows = dict(sorted(Counter(graph.language for graph in graphs).items()))
    record = {"poem": poem.__version__, "rows": rows, "epochs": epochs}
    routes = tuple(sorted({graph.ir_route for graph in graphs}))
    ir = "source" if routes == ("source",) else "auto"
    return poem.Model(encoder.eval(), (), (), tuple(rows), ir, routes, FRONT_END_VERSION, record)


if __name__ == "__main__":
    output, epochs, *files = sys.argv[1:]
    with resumable(output, "checkpoint", files) as checkpoint:
        poem.save_model(pretrain(files, int(epochs), checkpoint), output)
