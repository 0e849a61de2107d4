import csv
import json
import math
import shutil
from pathlib import Path

import pytest
from helpers.kernels import TWICE, description, needs_pocl, program

import poem
from poem.support.measurements import Measurements
from poem.tasks.opencl.measure.kernel_file import (
    DeviceConditions,
    MeasuredKernel,
    launch_table,
    read_measurements,
    read_programs,
)
from poem.tasks.opencl.measure.uncertainty import by_uncertainty

ROOT = Path(__file__).parents[4]


@pytest.fixture
def measure(cli):
    def run(descriptions, *arguments):
        Path("k.jsonl").write_text("".join(json.dumps(one) + "\n" for one in descriptions))
        return cli("measure", "kernels", "k.jsonl", "-o", "t.csv", "--jobs", "1", *arguments)

    return run


def rows():
    with Path("t.csv").open(newline="") as stream:
        return list(csv.DictReader(stream))


def with_body(name, body):
    return description(f"kernel void {name}(volatile global float *a, int n) {{ {body} }}")


@needs_pocl
def test_the_table_has_the_fastest_device_and_factor_and_a_run_resumes(measure):
    descriptions = [description(sizes=[16, 512]), with_body("talks", 'if (!get_global_id(0)) printf("hello");')]
    assert "2 launches of 1 kernels" in measure(descriptions, "--factors", "4", "--limit", "1").err
    first = rows()
    assert "3 launches of 2 kernels" in measure(descriptions, "--factors", "4").err
    small, large, _ = rows()
    assert [small, large] == first
    assert (large["transfer"], large["wgsize"], large["items"], large["code"]) == ("4096", "8", "512", TWICE.strip())
    assert small["us_0_x4"] == "" and small["factor"] == "1"
    _, device, factor = min((float(large[f"us_{d}_x{f}"]), d, f) for d in (0, 1) for f in (1, 4))
    assert large["label"] == read_measurements(Path("t.csv.times.gz")).conditions.devices[device]
    assert large["factor"] == str(factor)
    first, second = sorted(min(float(large[f"us_{d}_x{f}"]) for f in (1, 4)) for d in (0, 1))
    assert float(large["lead"]) == pytest.approx(math.log(second / first), abs=1e-4)
    assert measure(descriptions).is_refusal("was measured on", "factors 1,4")


@needs_pocl
def test_kernels_that_fail_are_recorded_and_the_run_goes_on(measure):
    descriptions = [
        with_body("broken", "nowhere = 1;"),
        with_body("crashes", "a[1L << 44] = 1;"),
        description(id="short", arguments=[{"type": "float", "count": "n"}]),
        description(id="wide", sizes=[1 << 20], local_sizes=[1 << 20]),
        description(),
    ]
    assert measure(descriptions, "--device", "0").status == 0
    assert (
        "took longer than 3 s"
        in measure([with_body("hangs", "while (a[0] < 2);")], "--device", "0", "--timeout", "3").err
    )
    errors = {one.program.id: one.error for one in read_measurements(Path("t.csv.times.gz")).results}
    assert "line 1" in errors["broken"] and "undeclared identifier 'nowhere'" in errors["broken"]
    assert "crashed" in errors["crashes"] and "takes 2 arguments" in errors["short"]
    assert "WORK_GROUP_SIZE" in errors["wide"]
    assert [row["id"] for row in rows()] == ["twice"]


@needs_pocl
def test_a_factor_that_changes_the_output_is_never_the_label(measure):
    result = measure([with_body("races", "a[0] = a[0] * 0.99f + get_global_id(0);")], "--device", "0", "--factors", "8")
    assert "gave other output" in result.err
    assert [(row["factor"], row["us_0_x8"]) for row in rows()] == [("1", "")]


def test_without_a_runtime_it_says_what_to_install(measure, monkeypatch, tmp_path):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    assert measure([description()]).is_refusal("pocl-opencl-icd")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"sizes": [100]}, "none of local_sizes divides"),
        ({"sizes": [1 << 30]}, "over the limit of 512 MiB"),
        ({"global_size": ["n", "n"]}, "same 1 to 3 dimensions"),
        ({"size": 3}, "unknown key 'size'"),
        ({"code": TWICE + TWICE.replace("twice", "other")}, "needs a kernel, one of twice, other"),
        ({"arguments": [{"type": "half", "count": 1}]}, "unknown type"),
        ({"arguments": [{"type": "uchar", "value": "n"}]}, "256 is no uchar"),
        ({"arguments": [{"type": "int"}]}, "either a value or a count"),
        ({"arguments": [{"count": 1}]}, "it has no 'type'"),
    ],
)
def test_a_bad_description_is_refused_before_any_work(measure, fields, words):
    assert measure([description(), description(**fields)]).is_refusal("line 2", words)


@needs_pocl
def test_other_bad_arguments(measure):
    assert measure([description()], "--device", "no such").is_refusal("names 0 devices", "1 is ")
    assert measure([description()], "--factors", "two").is_refusal("whole numbers")
    Path("t.csv").write_text("mine")
    assert measure([description()]).is_refusal("choose another output") and Path("t.csv").read_text() == "mine"


def test_a_description_reads_the_same_however_it_was_saved(tmp_path):
    (clean,) = read_programs(ROOT / "examples" / "saxpy.json")
    fields = json.loads((ROOT / "examples" / "saxpy.json").read_text())
    code = (ROOT / "examples" / "saxpy.cl").read_text()
    (tmp_path / "saxpy.cl").write_text(code, encoding="utf-8-sig", newline="\r\n")
    for text in (json.dumps(fields), json.dumps([fields], indent=4) + "\n\n"):
        (tmp_path / "k.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        assert read_programs(tmp_path / "k.json") == [clean]


def test_a_table_trains_as_it_is_and_the_least_sure_kernel_comes_first(cli):
    def kernel(number, size):
        return program(TWICE.replace("2;", f"{number};"), "twice", sizes=[size])

    kernels = [
        MeasuredKernel(kernel(number, size), microseconds=[[[size, 2 * size], [1024, 999]]])
        for number in range(12)
        for size in (16, 64, 256, 4096, 16384, 65536)
    ]
    table = list(launch_table(Measurements(DeviceConditions(("near", "far"), ("", ""), (1, 2)), kernels)))
    model = poem.train(table, aux="transfer,wgsize,items", epochs=15)
    assert [line["prediction"] for line in poem.predict(model, table[:6])] == ["near"] * 3 + ["far"] * 3
    pending = [kernel(3, size) for size in (16, 65536, 1024)]
    assert by_uncertainty(pending, model, 1)[0] == pending[2]


def test_measurements_of_version_1_open_whole(tmp_path):
    fixture = ROOT / "tests" / "fixtures" / "v1.kernels.jsonl"
    measurements = read_measurements(Path(shutil.copy(fixture, tmp_path)))
    assert len(list(launch_table(measurements))) == 8
    measurements.write(tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_bytes() == fixture.read_bytes()
