"""What programs may rely on. A release may add to interface.txt, and never change or drop a name."""

import inspect
import json
import re
import typing
from pathlib import Path

import pytest
import typer

import poem
from poem.cli.main import app
from poem.tasks.classify.demo import demo_rows

EXAMPLES, PINNED = Path(__file__).parents[1] / "examples", Path(__file__).with_name("interface.txt")
# How a command prints and where it runs, and shorthands.
ONLY_IN_COMMANDS = {"--format", "--ray", "--output", "--strict", "--verify", "--hook", "-I", "-D"}


def commands(group=None, words="poem"):
    group = group or typer.main.get_command(app)
    yield words, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, f"{words} {name}")


def described_command(words, command):
    hints = typing.get_type_hints(command.callback) if command.callback else {}
    for one in command.params:
        choices = re.findall(r"'(\w[\w-]*)'", "".join(re.findall(r"Literal\[.*?\]", str(hints.get(one.name)))))
        words += " " + "/".join([*one.opts, *one.secondary_opts]) + bool(choices) * f"<{'|'.join(choices)}>"
        words += f"={one.default}" if one.default not in (None, "") and one.default is not False else ""
    return words


def described_name(name):
    value = getattr(poem, name)
    if inspect.isfunction(value):
        signature = inspect.signature(value)
        plain = [one.replace(annotation=one.empty) for one in signature.parameters.values()]
        return name + re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(plain)))
    if value is poem.ProgramGraph:
        names = {*value.__annotations__, *vars(value)}
        return f"{name}: {' '.join(sorted(one for one in names if not one.startswith('_')))}"
    if inspect.isclass(value):
        return f"class {name}({value.__base__.__name__})"
    return f"{name} = {value}" if name == "RELATIONS" else name


def json_lines(model):
    source, rows = EXAMPLES / "release.c", demo_rows(30)
    return {
        "graph": json.loads(poem.to_json(next(poem.build_graphs(source, ir="source")))),
        "predict": poem.predict(model, source, per="function")[0],
        "predict, of a table": poem.predict(model, rows[:1])[0],
        "explain": poem.explain(model, source)[0],
        "embed": poem.embed(model, source)[0],
        "similar": (match := poem.similar(source, rows[:1])[0]),
        "similar, a function": match["query"],
        "info": poem.info(model),
        "evaluate": poem.evaluate(rows, folds=2, methods="majority", ir="source", jobs=1)[0],
        "search": poem.search(rows, trials=1, epochs=1, ir="source", jobs=1)[0],
        "scan": (scanned := poem.scan(source)[0]),
        "scan, of all": poem.scan(source, all=True)[0],
        "scan, a finding": scanned["findings"][0],
        "scan, a step": scanned["findings"][0]["trace"][0],
        "vectorize": poem.vectorize(EXAMPLES / "brighten.c", flags=["-march=znver4"])[0],
        "coarsen": poem.coarsen(EXAMPLES / "saxpy.cl", factor=2),
    }


def test_the_interface_is_the_pinned_one(trained):
    lines = [
        *map(described_name, poem.__all__),
        *(described_command(*pair) for pair in commands()),
        *(f"keys of {name}: {' '.join(sorted(line))}" for name, line in json_lines(trained).items()),
    ]
    assert sorted(lines) == sorted(PINNED.read_text().splitlines())


@pytest.mark.parametrize("name", [words[5:] for words, _ in commands() if words[5:].replace("-", "_") in poem.__all__])
def test_each_option_is_a_keyword_of_the_same_name_and_default(name):
    keywords = inspect.signature(getattr(poem, name.replace("-", "_"))).parameters
    for option in dict(commands())[f"poem {name}"].params:
        if option.opts[0].startswith("-") and option.opts[0] not in ONLY_IN_COMMANDS:
            keyword = keywords[option.opts[0].removeprefix("--").replace("-", "_")]
            assert str(option.default or "") == str(keyword.default or ""), option.opts
