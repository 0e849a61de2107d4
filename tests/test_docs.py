"""Runs the examples of each page in order, in a folder that looks like a checkout after `make demo`."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from helpers.published import write_csv

from poem.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page
    for page in [ROOT / "README.md", ROOT / "recipes" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
LONG = {"docs/flaw-data.md", "docs/opencl.md", "docs/scaling.md"}
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(sh|python)\n(.*?)```", re.DOTALL)
# Appended to a command, and the last of two equal options counts.
LESS_WORK = {
    "train ": "--epochs 1",
    "evaluate ": "--epochs 1 --folds 2 --jobs 1",
    "search ": "--epochs 1 --trials 1",
    "train-scanner ": "--steps 150",
    "train-vectorizer ": "--epochs 1 --count 2",
    "generate kernels ": "--count 6",
    "generate loops ": "--count 2",
}


def blocks(page, *, runnable):
    return [(kind, text) for mark, kind, text in BLOCK.findall(page.read_text()) if bool(mark) != runnable]


def give_two_winners(table):
    """Among a few kernels one device or factor may always be the fastest, and training needs two classes."""
    with table.open(newline="") as stream:
        first, second, *others = csv.DictReader(stream)
    assert first["label"] and first["factor"]
    write_csv(table, [first | {"label": "another device", "factor": 1}, second | {"factor": 2}, *others])


@pytest.fixture
def checkout(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("poem.tasks.classify.demo._TRAINING_ROWS", 30)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    history = "git init -q && git add . && git -c user.name=n -c user.email=n@example.org commit -qm all"
    subprocess.run(f"{history} && git update-ref refs/remotes/origin/main HEAD", shell=True, check=True)
    assert cli("data", "demo", "-o", "demo").status == 0


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name in LONG))
        for name, page in PAGES.items()
        if blocks(page, runnable=True)
    ],
)
def test_the_examples_run(name, cli, checkout):
    names = {}
    for kind, text in blocks(PAGES[name], runnable=True):
        if kind == "python":
            exec(text, names)
            continue
        for line in filter(None, text.splitlines()):
            own, *flags = re.split(r" (?=-- )", re.sub(r"\s+#.*", "", line))
            less = [more for start, more in LESS_WORK.items() if re.search(f"poem {start}", own)]
            program, *arguments = shlex.split(" ".join([own, *less, *flags]))
            if program == "poem":
                result = cli(*arguments)
                assert result.status in ((0, 1) if arguments[0] == "scan" else (0,)), (line, result.err)
                if arguments[:2] == ["measure", "kernels"]:
                    give_two_winners(Path(arguments[arguments.index("-o") + 1]))
            else:
                subprocess.run([program, *arguments], check=True)


def test_the_other_examples_name_real_commands_and_options():
    texts = [text for page in PAGES.values() for _, text in blocks(page, runnable=False)]
    lines = [line for text in texts for line in re.findall(r"(?:^|&& )poem ([^#&\n]*)", text, re.MULTILINE)]
    assert lines
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line.split(" -- ")[0])
        while hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if word.startswith("-")} <= known, line


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[name].read_text()):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], path
