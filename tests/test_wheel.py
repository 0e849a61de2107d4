import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.processes import RUN_EACH
from helpers.published import write_csv

from poem.tasks.classify.demo import demo_rows

ROOT = Path(__file__).parents[1]


@pytest.mark.xdist_group("browser")  # the largest group starts first, so this long test does not run alone at the end
def test_the_wheel_works_outside_the_checkout(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "POEM_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", "site", ROOT)
    assert python("-c", "import poem; print(poem.__file__)").startswith(str(tmp_path))
    poem = tmp_path / "site" / "bin" / "poem"
    python(poem, "data", "demo", "-o", ".")
    write_csv(tmp_path / "few.csv", demo_rows(9))
    commands = [
        ["train", "few.csv", "-o", "model", "--ir", "source", "--epochs", "1"],
        ["predict", "model", "new", "-o", "predictions.jsonl"],
        ["vectorize", str(ROOT / "examples" / "brighten.c"), "--trip-count", "16", "--", "-march=znver4"],
    ]
    assert "+    #pragma clang loop" in python("-c", RUN_EACH, json.dumps(commands))
    assert len((tmp_path / "predictions.jsonl").read_text().splitlines()) == 6
    # These need the files in the wheel that are not Python.
    routes = {"saxpy.cl": "llvm", "Lines.java": "jvm" if shutil.which("javac") else "source"}
    for name, route in routes.items():
        assert json.loads(python(poem, "graph", ROOT / "examples" / name, "--no-cache"))["ir_route"] == route
    scanned = python(poem, "scan", ROOT / "examples", "--all", "--threshold", "1", "--format", "json")
    assert {json.loads(line)["language"] for line in scanned.splitlines()} == {"c", "java", "swift"}
    assert "<svg" in python(poem, "graph", "new/safe-1.c", "--format", "html")
