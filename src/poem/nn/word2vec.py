"""word2vec with negative sampling (Mikolov et al., 2013), with that paper's usual settings."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from poem.nn.compiling import compiled

Array = np.ndarray[Any, Any]
_WINDOW, _NEGATIVES = 5, 5
_LEARNING_RATE = 0.025
_FREQUENT = 1e-3  # a word with more than this share of the text is subsampled
_NOISE_TABLE = 1_000_000


def word2vec(
    sentences: Sequence[Sequence[str]], size: int, epochs: int, seed: int, *, skip_gram: bool = False
) -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each word's row, the commonest first, and (words, size) vectors. Without `skip_gram`, the model is CBOW."""
    counts = Counter(word for sentence in sentences for word in sentence)
    rows = {word: row for row, (word, _) in enumerate(counts.most_common())}
    text = np.fromiter((rows[word] for sentence in sentences for word in sentence), np.int64)
    sentence_ids = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    shares, random = np.bincount(text) / len(text), np.random.default_rng(seed)
    keep_chances = np.sqrt(_FREQUENT / shares) + _FREQUENT / shares
    noise = np.repeat(np.arange(len(rows)), np.ceil(shares**0.75 / np.sum(shares**0.75) * _NOISE_TABLE).astype(int))

    vectors = random.uniform(-1 / size, 1 / size, (len(rows), size)).astype(np.float32)
    weights = np.zeros_like(vectors)
    for epoch in range(epochs):
        kept = random.random(len(text)) < keep_chances[text]
        rates = _LEARNING_RATE * (1 - (epoch + np.linspace(0, 1, kept.sum(), endpoint=False)) / epochs)
        _epoch(vectors, weights, text[kept], sentence_ids[kept], rates, noise, skip_gram, random.integers(2**32))
    return rows, vectors


@compiled
def _epoch(
    vectors: Array, weights: Array, text: Array, sentences: Array, rates: Array, noise: Array, skip: bool, seed: int
) -> None:
    np.random.seed(seed)
    context = np.empty(2 * _WINDOW, np.int64)
    for position in range(len(text)):
        reach, count = np.random.randint(1, _WINDOW + 1), 0
        for near in range(max(position - reach, 0), min(position + reach + 1, len(text))):
            if near != position and sentences[near] == sentences[position]:
                context[count] = text[near]
                count += 1
        together = 1 if skip else max(count, 1)
        for first in range(0, count, together):
            _step(vectors, weights, context[first : first + together], text[position], rates[position], noise)


@compiled
def _step(vectors: Array, weights: Array, context: Array, word: int, rate: float, noise: Array) -> None:
    """Learn to tell `word` from random ones by the mean of the context's vectors."""
    size = vectors.shape[1]
    mean, change = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for row in context:
        _add(mean, np.float32(1 / len(context)), vectors[row])
    for draw in range(1 + _NEGATIVES):
        target = noise[np.random.randint(0, len(noise))] if draw else word
        if draw == 0 or target != word:
            error = np.float32(rate * ((draw == 0) - 1 / (1 + np.exp(-np.dot(mean, weights[target])))))
            _add(change, error, weights[target])
            _add(weights[target], error, mean)
    for row in context:
        _add(vectors[row], np.float32(1), change)


@compiled
def _add(target: Array, factor: float, source: Array) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]
