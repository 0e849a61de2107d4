"""`poem scan`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

from poem.cli import options
from poem.cli.formats import format_of
from poem.cli.output import FAILURE, HasFindings, check_output, tell, write_lines, write_text


def scan(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="C, C++, Java and Swift files, or folders.")],
    every: Annotated[bool, Option("--all", help="List every function, and findings that are not flagged.")] = False,
    audit: Annotated[bool, Option("--audit", help="For a reviewer: flag less certain findings too.")] = False,
    threshold: Annotated[
        float | None, Option(metavar="T", help="The least score to flag, from 0 to 1. [default: 0.7]")
    ] = None,
    severity: Annotated[
        Literal["low", "medium", "high", "critical"] | None,
        Option(case_sensitive=False, help="Keep only findings of this level and above."),
    ] = None,
    cwe: Annotated[
        list[str] | None, Option(metavar="N,N", help="Keep only these weaknesses, and the narrower ones.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Skip these paths, as in .gitignore.")] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="An earlier scan's JSON or SARIF. Only other findings count.")
    ] = None,
    changed_since: Annotated[
        str | None, Option(metavar="REV", help="Keep only findings that pass through code changed since this revision.")
    ] = None,
    hook: Annotated[
        bool, Option("--hook", help="The paths are a commit's files: read the whole project, and report on them.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Fail if a file or function cannot be scanned.")] = False,
    gaps: Annotated[bool, Option("--gaps", help="List what was analysed only in part.")] = False,
    form: Annotated[Literal["text", "json", "sarif", "html"] | None, options.format_option("text")] = None,
    output: options.Output = None,
    model: Annotated[
        list[Path] | None,
        Option(metavar="MODEL", help="From `poem train-scanner`, or such as scan-c, in place of the analysis."),
    ] = None,
    include: Annotated[list[str] | None, Option("-I", metavar="DIR", help="A folder of headers.")] = None,
    define: Annotated[list[str] | None, Option("-D", metavar="NAME[=VALUE]", help="A macro.")] = None,
    compile_commands: options.CompileCommands = None,
    jobs: options.Jobs = None,
) -> None:
    """Find flaws, each with the path that leads to it. Exits with 1 if there are any, and 2 on failure.

    The project's poem.toml gives the options that are left out. Compiler flags go after `--`.
    """
    from poem.tasks.scan.options import Options
    from poem.tasks.scan.report.lines import json_lines
    from poem.tasks.scan.report.page import page
    from poem.tasks.scan.report.sarif import sarif
    from poem.tasks.scan.report.text import gap_note, summary, text_lines
    from poem.tasks.scan.scan import run_scan
    from poem.tasks.scan.settings import find_project
    from poem.tasks.scan.weaknesses import weakness_numbers

    project = find_project(paths)
    chosen = form or _format_of(output) or project.scan.format or "text"
    asked = Options(
        all=every,
        audit=audit,
        threshold=threshold,
        severity=severity,
        cwe=weakness_numbers(cwe or ()),
        exclude=exclude or (),
        baseline=baseline,
        changed_since=changed_since,
        hook=hook,
        gaps=gaps,
        model=model or (),
        flags=[*(f"-I{folder}" for folder in include or ()), *(f"-D{macro}" for macro in define or ()), *context.obj],
        compile_commands=compile_commands,
        jobs=jobs,
    ).over(project, output)
    inputs = [*paths, *asked.model, asked.baseline, asked.compile_commands, Path(project.name)]
    check_output(output, [given for given in inputs if isinstance(given, Path)])
    found = run_scan(paths, asked, project, lambda error: tell(f"not scanned: {error}"))
    match chosen:
        case "sarif":
            write_text([json.dumps(sarif(found, every=asked.all, lists_gaps=asked.gaps), indent=1), "\n"], output)
        case "html":
            write_text([page(found, every=asked.all)], output)
        case "json":
            write_lines(json_lines(found, asked.all), "json", path=output)
        case _:
            write_text((line + "\n" for line in text_lines(found, asked.all)), output)
    for gap in found.gaps if asked.gaps else ():
        tell(f"in part: {gap_note(gap, found.sources)}")
    tell(summary(found, lists_gaps=asked.gaps))
    if (strict or project.scan.strict) and found.failures:
        raise typer.Exit(FAILURE)
    if any(function.is_new for function in found.functions):
        raise HasFindings


def _format_of(output: Path | None) -> str | None:
    """If its name says one. The suffix before the last counts too, as in `poem.sarif.json` and `known.jsonl.new`."""
    named = format_of(output, "text", "json", "sarif", "html")
    inner = Path(output.stem).suffix.lower() if output else ""
    if inner == ".sarif":
        return "sarif"
    if named != "text" or (output and output.suffix.lower() == ".txt" and not inner):
        return named
    return "json" if inner in (".json", ".jsonl", ".ndjson") else None
