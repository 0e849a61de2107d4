"""Fuzzes the way from source text to graphs, by the `source` route. It needs `pip install atheris`.

    mkdir corpus
    PYTHONPATH=tests python fuzz/builders.py swift corpus examples -max_total_time=120 -timeout=5 -rss_limit_mb=1024

The first argument is the language, and the rest are libFuzzer's. Any exception but a `PoemError` is a fault.
"""

import contextlib
import re
import sys
from random import Random

import atheris
from helpers.invariants import assert_well_formed

from poem.support.errors import PoemError

LANGUAGE = sys.argv.pop(1)

with atheris.instrument_imports(include=["poem"]):
    from poem.frontend.build import Builder
    from poem.frontend.job import Job
    from poem.frontend.languages import grammar_of

    grammar_of(LANGUAGE)


def build(content):
    job = Job(LANGUAGE, ir="source", per="function" if len(content) % 2 else "file")
    with contextlib.suppress(PoemError):
        for graph in Builder(job, content).graphs():
            assert_well_formed(graph, content)


def mutate(content, max_size, seed):
    """Half of the changes move whole tokens, which gets further into the grammar than changing bytes."""
    random, tokens = Random(seed), re.findall(rb"\w+\s*|\S\s*", content)
    if not tokens or random.random() < 0.5:
        return atheris.Mutate(content, max_size)
    for _ in range(random.randint(1, 4)):
        place, origin = random.randint(0, len(tokens)), random.randint(0, len(tokens))
        tokens[place : place + random.randint(0, 3)] = tokens[origin : origin + random.randint(0, 5)]
    return b"".join(tokens)[:max_size]


atheris.Setup(sys.argv, build, custom_mutator=mutate)
atheris.Fuzz()
