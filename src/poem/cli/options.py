"""Arguments that several commands share, and their way to the function of the same name."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

import poem
from poem.cli.formats import check_folder_name, check_model_name
from poem.support.errors import PoemError


def keywords(context: Context, *left_out: str) -> dict[str, Any]:
    """What the user gave, for a function that has the command's parameters and defaults."""
    given = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    return {name: value for name, value in given.items() if name not in ("form", "ray", *left_out)}


def if_given(context: Context, name: str) -> Any:
    source = context.get_parameter_source(name)
    return context.params[name] if source is not None and source.name != "DEFAULT" else None


def aux_values(pairs: list[str] | None) -> dict[str, str]:
    if odd := next((pair for pair in pairs or () if "=" not in pair), None):
        raise PoemError(f"--aux takes NAME=VALUE, not {odd!r}")
    return dict(pair.rsplit("=", 1) for pair in pairs or ())


def format_option(default: str) -> Any:
    return Option("--format", help=f"[default: by the output's name, or else {default}]")


def folder_option(help: str) -> Any:
    return Option("--out", "-o", metavar="DIR", callback=check_folder_name, help=help)


def _split(lists: list[str] | None) -> list[str]:
    return [name for names in lists or () for name in names.split(",")]


def _language(name: str | None) -> str | None:
    return "cpp" if name == "c++" else name


def _model_file(output: Path) -> Path:
    if str(output) == "-":
        raise PoemError("a model is written to a file, not to stdout")
    check_model_name(output)
    return output


def _connect(context: Context, address: str | None) -> None:
    if address is not None and not context.resilient_parsing:  # as for a shell's completion
        context.with_resource(poem.on_ray(address))


Tables = Annotated[list[Path], Argument(metavar="TABLE...", help="CSV, TSV, JSON Lines, Parquet; any .graphs.")]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file, or code, scan-c, scan-java or scan-swift.")]
Inputs = Annotated[list[Path], Argument(metavar="PATH_OR_TABLE...", help="Files, folders, tables or .graphs.")]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, in the format that the name says.")
]
ModelOutput = Annotated[
    Path, Option("--output", "-o", metavar="MODEL", callback=_model_file, help="The model file to write.")
]

Code = Annotated[str | None, Option(metavar="COL", help="The column of code. [default: code, or path for files]")]
Label = Annotated[str, Option(metavar="COL", help="The column to predict.")]
Regression = Annotated[bool, Option("--regression", help="The label is an amount, such as a time, not a class.")]
Weight = Annotated[str | None, Option(metavar="COL", help="What a wrong answer costs in each row.")]
AuxColumns = Annotated[
    list[str] | None, Option("--aux", metavar="COL,COL", callback=_split, help="Columns of numeric inputs.")
]
AuxValues = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="One of the model's numeric inputs.")]
Group = Annotated[str | None, Option(metavar="COL", help="Rows with one value here stay on one side of a split.")]
Line = Annotated[str | None, Option(metavar="COL", help="Each row is about this line of its code, such as a loop.")]
Id = Annotated[str | None, Option("--id", metavar="COL", help="Carried through to the output. [default: id]")]

Language = Annotated[
    Literal["c", "cpp", "c++", "opencl", "java", "swift", "llvm"] | None,
    Option(case_sensitive=False, callback=_language, help="[default: by file name or language column]"),
]
FlawLanguage = Annotated[
    Literal["c", "java", "swift"] | None,
    Option(case_sensitive=False, help="Keep only this language, and assume it where a row names none."),
]
OnlyLanguage = Annotated[
    Literal["c", "java", "swift"] | None, Option(case_sensitive=False, help="Keep only this language.")
]
Route = Annotated[
    Literal["auto", "compiler", "source"],
    Option("--ir", help="Where the IR view comes from. auto is the compiler where it accepts the code."),
]
Per = Annotated[Literal["file", "function"], Option(help="What one graph holds.")]
Relations = Annotated[
    Literal["paper", "extended"], Option(help="extended adds memory, calls, branches, and the origins of IR.")
]

Preset = Annotated[
    str, Option(metavar="default|paper|MODEL", help="The network and its training settings, or a model's.")
]
Epochs = Annotated[int | None, Option(metavar="N", help="The most epochs. Training may stop earlier.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed repeats a run.")]
Device = Annotated[str, Option(metavar="auto|cpu|cuda", help="auto is CUDA where there is a GPU.")]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Processes to use. [default: one for each core]")]
Ray = Annotated[str | None, Option(metavar="HOST:PORT", callback=_connect, help="A Ray cluster to do the work.")]
TableOrJson = Annotated[Literal["table", "json"], Option("--format", help="json is JSON Lines.")]
CompileCommands = Annotated[Path | None, Option(metavar="FILE", help="[default: the nearest compile_commands.json]")]
Clang = Annotated[str | None, Option(metavar="PATH", help="Your own Clang, in place of the bundled one.")]
