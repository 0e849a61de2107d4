"""A value of the wrong kind is refused when the file is read, with its line and its place."""

import json
from pathlib import Path

import pytest

from poem import PoemError
from poem.tasks.opencl.measure import kernel_file
from poem.tasks.vectorize.measure import loop_file

ROOT = Path(__file__).parents[2]
READERS = {"loops": loop_file.read_measurements, "kernels": kernel_file.read_measurements}


@pytest.mark.parametrize(
    ("kind", "path", "value", "cause"),
    [
        ("loops", (0, "flags", 0), 3, "line 1 .* flags.0: .*string"),
        ("loops", (0, "format"), "1", "line 1 .* format is '1', not a number"),
        ("loops", (1, "bound"), [], "line 2 .* bound: .*number"),
        ("loops", (1, "wrong"), [99], "line 2 .* from 1 to 35"),
        ("loops", (1, "nanoseconds", 0, 0, 1), 0, "line 2 .* nanoseconds.0.0.1: .*greater"),
        ("loops", (1, "nanoseconds", 0, 0, 0), None, "line 2 .* times are missing"),
        ("loops", (2, "program", "arrays", 0, "written"), "no", "line 3 .* program.arrays.0.written: .*bool"),
        ("kernels", (0, "drivers"), [], "line 1 .* a driver for each"),
        ("kernels", (1, "notes"), 1.5, "line 2 .* notes"),
        ("kernels", (1, "microseconds", 0, 0, 0), -1, "line 2 .* microseconds.0.0.0: .*greater"),
        ("kernels", (1, "error"), "it failed", "times of elementwise-0-0"),
    ],
)
def test_measurements(tmp_path, kind, path, value, cause):
    text = (ROOT / "tests" / "fixtures" / f"v1.{kind}.jsonl").read_text()
    lines = parent = list(map(json.loads, text.splitlines()))
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    (tmp_path / "m").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(PoemError, match=cause):
        READERS[kind](tmp_path / "m")


def test_a_launch_description_takes_backslashes_but_no_quoted_truth(tmp_path):
    example = ROOT / "examples" / "saxpy.json"
    fields = json.loads(example.read_text()) | {"path": f"{ROOT}\\examples\\saxpy.cl"}
    (tmp_path / "k.json").write_text(json.dumps(fields))
    assert kernel_file.read_programs(tmp_path / "k.json") == kernel_file.read_programs(example)
    fields["arguments"][0]["ascending"] = "false"
    (tmp_path / "k.json").write_text(json.dumps(fields))
    with pytest.raises(PoemError, match=r"arguments\.0\.ascending"):
        kernel_file.read_programs(tmp_path / "k.json")
