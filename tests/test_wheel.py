import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def files_of(package):
    paths = (path.relative_to(package) for path in package.rglob("[!.]*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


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
    assert files_of(tmp_path / "site" / "poem") == files_of(ROOT / "src" / "poem")
    poem = tmp_path / "site" / "bin" / "poem"
    # These need the files in the wheel that are not Python.
    routes = {"saxpy.cl": "llvm", "Lines.java": "jvm" if shutil.which("javac") else "source"}
    for name, route in routes.items():
        assert json.loads(python(poem, "graph", ROOT / "examples" / name, "--no-cache"))["ir_route"] == route
    scanned = python(poem, "scan", ROOT / "examples", "--all", "--threshold", "1", "--format", "json")
    assert {json.loads(line)["language"] for line in scanned.splitlines()} == {"c", "java", "swift"}
    advice = python(poem, "vectorize", ROOT / "examples" / "brighten.c", "--trip-count", "8", "--", "-march=znver4")
    assert "+    #pragma clang loop" in advice
    assert "<svg" in python(poem, "graph", ROOT / "examples" / "brighten.c", "--format", "html")
