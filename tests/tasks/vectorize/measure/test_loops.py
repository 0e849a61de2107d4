import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from helpers.loops import program

from poem.support.errors import PoemError
from poem.tasks.vectorize.measure.loop_file import read_measurements, read_programs
from poem.tasks.vectorize.measure.loop_library import VARIANTS
from poem.tasks.vectorize.measure.loops import measure_loops
from poem.tasks.vectorize.vectorizer import SCALAR, Setting, Vectorizer

FIXTURES = Path(__file__).parents[3] / "fixtures"
SSE = Vectorizer(("-O3",))
ADD = program("add", "a[i] += 3;")


def save(path, *programs):
    Path(path).write_text("".join(json.dumps(asdict(one)) + "\n" for one in programs))


def test_every_setting_is_timed_and_what_clang_did_is_recorded(tmp_path):
    chain = program("chain", "a[i] = s = s * s + a[i];", "uint32_t", before="uint32_t s = 1;")
    total = program("total", "s += a[i];", "float", "float", "float s = 0;", "return s;")
    measure_loops([ADD, chain, total], tmp_path / "m.gz", SSE, 2)
    add, chain, total = read_measurements(tmp_path / "m.gz").results
    assert [(one.error, one.wrong, one.reassociates) for one in (add, chain, total)] == [
        (None, [], False),
        (None, [], False),
        (None, [], True),
    ]
    assert add.done[:31] == [Setting(4, 2), *VARIANTS[1:31]]
    assert set(chain.done) - {None} == {SCALAR}
    assert (np.array(add.nanoseconds, float)[:, :, :31] > 0).all()
    assert [path.name for path in tmp_path.iterdir()] == ["m.gz"]


def test_loops_that_fail_are_recorded_and_the_run_goes_on(cli):
    save(
        "loops.jsonl",
        program("syntax", "a[i] +* 3"),
        program("crash", "a[i] = 1;", after="__builtin_trap();"),
        program("hang", "a[i] = 1;", after="int pause(void); pause();"),
        program("restless", "a[i] = calls;", before="static int calls; calls++;"),
        ADD,
    )
    result = cli("measure", "loops", "loops.jsonl", "-o", "m.jsonl", "--timeout", "6", "--", "-march=x86-64")
    errors = {loop.program.id: loop.error for loop in read_measurements(Path("m.jsonl")).results}
    assert result.status == 0 and errors["add"] is None
    assert "expected" in errors["syntax"] or "indirection" in errors["syntax"]
    assert "crashed" in errors["crash"]
    assert "longer than 6 s" in errors["hang"]
    assert "differs from run to run" in errors["restless"]


def test_a_variant_with_another_output_is_marked_and_has_no_speedup(tmp_path):
    marked = program("marked", "a[i] += 3;", after="a[0] = __func__[7] == '7';")  # kernel_7 alone
    (loop,) = measure_loops([marked], tmp_path / "m", SSE, 2).results
    assert loop.wrong == [7]
    assert np.isnan(loop.log_speedups()[:, :, 7]).all() and np.isfinite(loop.log_speedups()[:, :, 8]).all()


def test_it_resumes_and_never_mixes_conditions(tmp_path):
    path = tmp_path / "m.jsonl"
    first = measure_loops([ADD], path, SSE, 2)
    measure_loops([ADD, program("bad", "?")], path, SSE, 2)
    assert read_measurements(path).results[0].nanoseconds == first.results[0].nanoseconds
    assert len(read_measurements(path).results) == 2
    with pytest.raises(PoemError, match="choose another output"):
        measure_loops([ADD], path, Vectorizer(("-O2",)), 2)
    replace(first, conditions=replace(first.conditions, cpu="Another CPU")).write(path)
    before = path.read_bytes()
    with pytest.raises(PoemError, match="was measured on Another CPU"):
        measure_loops([ADD], path, SSE, 2)
    assert path.read_bytes() == before


def test_line_ends_a_bom_and_empty_lines_change_nothing(tmp_path):
    save(path := tmp_path / "loops", ADD, replace(ADD, id="two"))
    clean = read_programs(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_programs(path) == clean == [ADD, replace(ADD, id="two")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no loop in it"),
        ("{}", "line 1 is not a loop"),
        ("[1]", "line 1 is not a loop"),
        (json.dumps(asdict(replace(ADD, trip_counts=(10**9,)))), "from 1 to 1,048,576"),
        (json.dumps(asdict(replace(ADD, result="char *"))), "unknown type"),
    ],
)
def test_bad_files_of_loops_are_refused(cli, content, words):
    Path("loops.jsonl").write_text(content)
    assert cli("measure", "loops", "loops.jsonl", "-o", "m").is_refusal(words)
    assert not Path("m").exists()


def test_an_output_that_holds_something_else_is_kept(cli):
    save("loops.jsonl", ADD)
    Path("notes").write_text("precious")
    assert cli("measure", "loops", "loops.jsonl", "-o", "notes").is_refusal("line 1 is not JSON")
    assert cli("measure", "loops", "loops.jsonl", "-o", "m", "--", "-march=abacus").is_refusal("abacus")
    assert Path("notes").read_text() == "precious"


def test_version_1_opens_whole_and_a_newer_one_is_refused(tmp_path):
    measurements = read_measurements(FIXTURES / "v1.loops.jsonl")
    measurements.write(tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == (FIXTURES / "v1.loops.jsonl").read_bytes()
    (tmp_path / "newer").write_text('{"format": 2}')
    with pytest.raises(PoemError, match="upgrade poem"):
        read_measurements(tmp_path / "newer")
