import ctypes
import faulthandler
import multiprocessing
import signal
from dataclasses import asdict

import pytest
from helpers.loops import program

from poem.tasks.vectorize.generate.catalogue import FAMILIES, generate_loops
from poem.tasks.vectorize.generate.program import LoopProgram
from poem.tasks.vectorize.measure.loop_child import Benchmark
from poem.tasks.vectorize.measure.loop_library import driver_source
from poem.tasks.vectorize.vectorizer import Vectorizer


def test_a_seed_repeats_and_a_larger_count_starts_with_the_same_loops():
    loops = generate_loops(300, 1)
    assert loops[:70] == generate_loops(70, 1) != generate_loops(70, 2)
    assert len({loop.source for loop in loops}) == 300
    assert {loop.family for loop in loops} == set(FAMILIES)


def test_the_line_is_that_of_a_loop():
    for loop in generate_loops(500, 3):
        assert loop.code.split("\n")[loop.line - 1].lstrip().startswith(("for", "while", "do"))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"step": 1.5}, "whole numbers"),
        ({"step": -1, "extra": 99}, "whole numbers"),
        ({"low": 10}, "not above its high"),
        ({"type": "float", "high": float("inf")}, "finite"),
        ({"type": "uint8_t", "high": 256}, "must fit uint8_t"),
    ],
)
def test_an_array_that_cannot_be_filled_is_refused_when_it_is_read(fields, words):
    loop = asdict(program("one", "a[i]++;"))
    with pytest.raises(ValueError, match=words):
        LoopProgram.from_json(loop | {"arrays": [loop["arrays"][0] | fields]})


def traps(loops, folder):
    """Whether any of them has undefined behaviour on its own data."""
    compiler = Vectorizer(("-O0", "-fsanitize=undefined,float-cast-overflow", "-fsanitize-trap=all"))
    for index, loop in enumerate(loops):
        compiler.build_object(
            (loop.source.replace("kernel", "kernel_0") + driver_source(loop)).encode(), folder / "loop.o"
        )
        compiler.link_library([folder / "loop.o"], folder / f"{index}.so")
    child = multiprocessing.get_context("fork").Process(target=run_all, args=(loops, folder))
    child.start()
    child.join()
    assert child.exitcode in (0, -signal.SIGILL)
    return child.exitcode != 0


def run_all(loops, folder):
    faulthandler.disable()
    for index, loop in enumerate(loops):
        for trips in loop.trip_counts:
            Benchmark(ctypes.CDLL(folder / f"{index}.so"), loop, trips).output(0)


def test_every_family_is_free_of_undefined_behaviour(tmp_path):
    assert not traps(generate_loops(len(FAMILIES), 7), tmp_path)
    assert traps([program("overflow", "a[i] += 2147483647;")], tmp_path)
