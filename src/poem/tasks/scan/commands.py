"""`poem scan` and `train-scanner`, and for tables of flaws, `generate flaws`, `generate swift`, `mine` and `import`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.formats import ROW_FORMATS, format_of
from poem.cli.output import FAILURE, HasFindings, check_output, output_format, tell, write_lines, write_text
from poem.support.errors import PoemError, warn


def scan(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="C, Java and Swift files, or folders.")],
    every: Annotated[bool, Option("--all", help="List every function, flagged or not.")] = False,
    threshold: Annotated[
        float | None, Option(metavar="T", help="The least score to flag, from 0 to 1. [default: the model's]")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Skip these paths, as in .gitignore.")] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="An earlier scan's JSON or SARIF. Only other findings count.")
    ] = None,
    changed_since: Annotated[
        str | None, Option(metavar="REV", help="Scan only the functions that differ from this git revision.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail if a file or function cannot be scanned.")] = False,
    form: Annotated[Literal["text", "json", "sarif"] | None, options.format_option("text")] = None,
    output: options.Output = None,
    model: Annotated[
        list[Path] | None, Option(metavar="MODEL", help="From `poem train-scanner`, in place of an included one.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Rank functions by how much they look like flawed ones. Exits with 1 if any is flagged, and 2 on failure."""
    from poem.tasks.scan.api import run_scan
    from poem.tasks.scan.report import finding_lines, sarif, summary

    def not_scanned(error: PoemError) -> None:
        tell(f"not scanned: {error}")

    if context.obj:
        raise PoemError("a scan builds nothing, so it takes no compiler flags after --")
    chosen = form or _format_of(output)
    check_output(output, [*paths, *(model or ()), *([baseline] if baseline else ())])
    found = run_scan(paths, threshold, exclude or (), baseline, changed_since, model or (), jobs, not_scanned)
    shown = [finding for finding in found.findings if every or finding.is_new]
    match chosen:
        case "sarif":  # a code host would take a known finding that is left out for a fixed one
            listed = [finding for finding in found.findings if every or finding.flagged]
            write_text([json.dumps(sarif(listed, found, baseline is not None), indent=1), "\n"], output)
        case "json":
            write_lines([finding.result() for finding in shown], "json", path=output)
        case _:
            write_text((line + "\n" for line in finding_lines(shown)), output)
    tell(summary(found))
    if strict and found.failures:
        raise typer.Exit(FAILURE)
    if any(finding.is_new for finding in found.findings):
        raise HasFindings


def _format_of(output: Path | None) -> str:
    """The suffix before the last counts too, as in `poem.sarif.json` and `known.jsonl.new`."""
    named = format_of(output, "text", "json", "sarif")
    inner = Path(output.stem).suffix.lower() if output else ""
    if inner == ".sarif":
        return "sarif"
    return "json" if named == "text" and inner in (".json", ".jsonl", ".ndjson") else named


def train_scanner(
    context: Context,
    tables: options.Tables,
    output: options.ModelOutput,
    validation: Annotated[
        list[Path] | None, Option(metavar="TABLE", help="From other projects, to set the score's scale and threshold.")
    ] = None,
    language: options.FlawLanguage = None,
    steps: Annotated[int, Option(metavar="N", help="Each learns from 32 functions.")] = 3000,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
) -> None:
    """Train a model for `poem scan` on vulnerable and safe functions. The same command resumes."""
    check_output(output, [*tables, *(validation or ())])
    model = poem.train_scanner(**options.keywords(context))
    record = poem.info(model)["training"]
    rows = ", ".join(f"{count:,} {origin}" for origin, count in record["rows"].items())
    tell(f"wrote {output}: threshold {record['threshold']}, from these functions: {rows}")


def flaws(
    folders: Annotated[list[Path], Argument(metavar="PROJECT...", help="Folders of mature code.")],
    output: options.Output = None,
    language: options.OnlyLanguage = None,
    most: Annotated[int, Option(min=1, metavar="N", help="The most flaws of one kind in one project.")] = 200,
    seed: options.Seed = 0,
) -> None:
    """List each function as it is, and plant flaws in copies of those in C and Java, each beside its safe twin."""
    from poem.tasks.scan.generate.planted import planted_rows

    form = output_format(output, folders, *ROW_FORMATS)
    rows = [row for folder in folders for row in planted_rows(folder, language, most, seed, warn)]
    if not rows:
        raise PoemError("no function was found")
    write_lines(rows, form, path=output)
    made = Counter(row["source"] for row in rows if row["label"])
    functions = len(rows) - 2 * made.total()
    tell(f"{made['planted']:,} flaws planted in {functions:,} functions, and {made['snippet']:,} snippets")


def swift(
    output: options.Output = None,
    count: Annotated[int, Option(min=1, metavar="N", help="How many pairs.")] = 10_000,
    seed: options.Seed = 0,
) -> None:
    """Write pairs of a vulnerable Swift function and its safe twin."""
    from poem.tasks.scan.generate.swift.twins import swift_twins

    form = output_format(output, [], *ROW_FORMATS)
    write_lines(list(swift_twins(count, seed)), form, path=output)


def mine(
    repository: Annotated[Path, Argument(metavar="REPO", help="A local git repository, or a folder in one.")],
    output: options.Output = None,
    language: options.OnlyLanguage = None,
    grep: Annotated[
        str | None,
        Option(metavar="REGEX", help="What a fix's message says, as for grep -E -i. [default: words for flaws]"),
    ] = None,
    max_functions: Annotated[int, Option(min=1, metavar="N", help="Skip commits that change more functions.")] = 3,
    rev: Annotated[str, Option(metavar="RANGE", help="The commits to search, such as v1.0..main.")] = "HEAD",
) -> None:
    """Collect functions before and after a repository's vulnerability fixes, as a table."""
    from poem.tasks.scan.data import mining

    form = output_format(output, [repository], *ROW_FORMATS)
    rows = mining.mine(repository, language, grep, max_functions, rev)
    write_lines(rows, form, path=output)
    tell(f"pairs: {len(rows) // 2:,}, from commits: {len({row['commit'] for row in rows}):,}")


def import_(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="Juliet folders, or tables like those of Devign, PrimeVul, Big-Vul or SVEN."),
    ],
    output: options.Output = None,
    language: options.FlawLanguage = None,
) -> None:
    """Convert published vulnerability data to a table that `poem train` reads."""
    from poem.tasks.scan.data.layouts import import_rows

    form = output_format(output, paths, *ROW_FORMATS)
    rows = import_rows(paths, language)
    write_lines(rows, form, path=output)
    vulnerable = sum(row["label"] for row in rows)
    tell(f"{vulnerable:,} vulnerable and {len(rows) - vulnerable:,} safe functions")
