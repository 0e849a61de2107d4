from pathlib import Path

import pytest
from helpers.kernels import TWICE

import poem

SHARES = "kernel void shares(global int *a) { local int t[4]; t[0] = 1; *a = t[0]; }\n"


@pytest.fixture
def coarsen(cli):
    Path("k.cl").write_text(TWICE)
    return lambda *arguments: cli("coarsen", *arguments)


def test_it_prints_the_code_and_says_how_to_launch_it(coarsen):
    result = coarsen("k.cl", "--factor", "4")
    assert "poem_part < 4" in result.out and "divide the global size in dimension 0 by 4" in result.err
    (line,) = coarsen("k.cl", "--factor", "4", "--format", "json").lines
    assert (
        line
        == poem.coarsen("k.cl", factor=4)
        == {
            "path": "k.cl",
            "dimension": 0,
            "factors": {"twice": 4},
            "code": result.out,
        }
    )


def test_one_unsafe_kernel_stops_the_output_unless_it_is_left_out(coarsen):
    Path("k.cl").write_text(SHARES + TWICE)
    result = coarsen("k.cl", "--factor", "2", "-o", "new.cl")
    assert result.status == 2 and "cannot coarsen shares" in result.err and not Path("new.cl").exists()
    assert coarsen("k.cl", "--factor", "2", "--kernel", "twice", "-o", "new.cl").status == 0
    assert Path("new.cl").read_text().startswith(SHARES)


def test_flags_and_included_files(coarsen):
    Path("in").mkdir()
    Path("in/two.h").write_text("#define TWO (ONE + ONE)\n")
    Path("in/k.cl").write_text('#include "two.h"\n' + TWICE.replace("2", "TWO"))
    assert coarsen("in/k.cl", "--factor", "2").is_refusal("in/k.cl", "undeclared identifier 'ONE'")
    assert "*= TWO" in coarsen("in/k.cl", "--factor", "2", "--", "-DONE=1").out


def test_a_model_gives_each_kernel_its_own_factor(coarsen):
    sines = TWICE.replace("twice", "sines").replace("*= 2", "= sin(data[i]) + cos(data[i])")
    rows = [
        {"code": code.replace("return", f"{{ count = {number}; return; }}"), "factor": factor, "items": number}
        for number in range(12)
        for code, factor in ((TWICE, 8), (sines, 1))
    ]
    poem.train(rows, "m.poem", label="factor", aux="items", epochs=20)
    Path("k.cl").write_text(TWICE + sines)
    (line,) = coarsen("k.cl", "--model", "m.poem", "--aux", "items=5", "--format", "json").lines
    assert line["factors"] == {"twice": 8, "sines": 1} and line["code"].endswith(sines)
    assert coarsen("k.cl", "--model", "m.poem").is_refusal("--aux items=VALUE")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["k.cl"], "either a factor or a model"),
        (["k.cl", "--factor", "0"], "from 1 to 1024"),
        (["k.cl", "--factor", "2", "--dimension", "3"], "0, 1 or 2"),
        (["k.cl", "--factor", "2", "--kernel", "thrice"], "it has twice"),
        (["k.cl", "--factor", "2", "-o", "k.cl"], "is an input too"),
        (["k.cl", "--model", "scan-c"], "no factor"),
        (["gone.cl", "--factor", "2"], "gone.cl"),
        (["empty.cl", "--factor", "2"], "no kernel"),
    ],
)
def test_bad_arguments_are_refused(coarsen, arguments, words):
    Path("empty.cl").write_text("")
    assert coarsen(*arguments).is_refusal(words)
