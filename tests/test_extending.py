"""The toy task of docs/extending.md, added to a copy of the package just as the page says."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import poem
from poem.tasks.classify.demo import demo_rows

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text()
# One process for all commands, since each would spend seconds on importing torch.
RUN_EACH = """
import json, sys
from poem.cli.main import run
for arguments in json.loads(sys.argv[1]):
    assert run(arguments) == 0, arguments
"""


def add_the_task(package):
    for code, name in re.findall(r"```py\n(# (tasks/toy/\w+\.py)\n.*?)```", PAGE, re.DOTALL):
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(code)
    catalogue, line = package / "catalogue.py", re.compile(r"^TASKS = \(.*?\)", re.MULTILINE)
    catalogue.write_text(line.sub(line.search(PAGE)[0], catalogue.read_text()))


def test_a_task_takes_one_folder_and_one_line(tmp_path):
    package = tmp_path / "src" / "poem"
    shutil.copytree(Path(poem.__file__).parent, package, ignore=shutil.ignore_patterns("models"))
    add_the_task(package)
    commands = [shlex.split(line) for line in re.findall(r"^\$ poem (.*)", PAGE, re.MULTILINE)]
    commands.append(["predict", "toy.poem", "data/toy/train.csv", "-o", "all.jsonl"])
    commands.append(["info", "toy.poem", "--format", "json"])
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    done = subprocess.run(
        [sys.executable, "-c", RUN_EACH, json.dumps(commands)], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout.splitlines()[-1])["kind"] == "toy"

    predicted = [json.loads(line)["prediction"] for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    labels = [row["label"] for row in demo_rows(len(predicted))]
    assert np.mean(np.equal(predicted, labels)) > 0.6  # chance is a third

    toy, majority = json.loads((tmp_path / "runs" / "toy-grouped.json").read_text())["scores"]
    assert toy["accuracy"] > 0.6 > majority["accuracy"]
    assert "majority" in (tmp_path / "runs" / "toy-grouped.html").read_text()
