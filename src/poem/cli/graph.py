"""`poem graph`."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.output import destination, output_format, reporting_failures, tell, write_text
from poem.support.errors import PoemError
from poem.support.process import DEFAULT_TIMEOUT


def graph(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Source files, folders, .ll or .bc files.")],
    language: options.Language = None,
    function: Annotated[str | None, Option(metavar="NAME", help="Only the functions of this name.")] = None,
    per: Annotated[Literal["file", "function", "program"], Option(help="What one graph holds.")] = "file",
    ir: options.Route = "auto",
    relations: options.Relations = "paper",
    form: Annotated[Literal["json", "dot", "graphml", "html", "store"] | None, options.format_option("json")] = None,
    output: options.Output = None,
    include: Annotated[list[str] | None, Option("-I", metavar="DIR", help="A folder of headers.")] = None,
    define: Annotated[list[str] | None, Option("-D", metavar="NAME[=VALUE]", help="A macro.")] = None,
    compile_commands: options.CompileCommands = None,
    clang: options.Clang = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For each compiler call.")] = DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    ray: options.Ray = None,
    cache: Annotated[bool, Option(help="Keep graphs on disk and reuse them.")] = True,
) -> None:
    """Build the graphs of source files. Compiler flags go after `--`."""
    chosen = output_format(output, paths, "json", "dot", "graphml", "html", "store", chosen=form)
    flags = [*(f"-I{folder}" for folder in include or ()), *(f"-D{macro}" for macro in define or ()), *context.obj]
    stored = [path for path in paths if path.suffix.lower() == ".graphs"]
    sources = [path for path in paths if path not in stored]
    with reporting_failures() as on_error:
        given = options.keywords(context, "paths", "output", "include", "define")
        built = poem.build_graphs(sources, **given, flags=flags, on_error=on_error)
        wanted = options.if_given(context, "relations")
        loaded = (
            graph for path in stored for graph in _loaded(path, wanted, per) if function in (None, graph.function)
        )
        graphs = chain(loaded, _telling_of_fallbacks(built))
        # With no graph at all, an earlier output file is worth more than an empty one.
        if (first := next(graphs, None)) is not None:
            _write(chain([first], graphs), chosen, output)
        elif stored:
            raise PoemError(f"no stored function is named {function}" if function else "there is no stored graph")


def _loaded(path: Path, relations: str | None, per: str) -> Iterator["poem.ProgramGraph"]:
    for graph in poem.load_graphs(path):
        if relations not in (None, graph.relations):
            raise PoemError(
                f"{path}: its graphs have the {graph.relations} relations; for others, name the source files"
            )
        if per == "program" and not graph.files:
            raise PoemError(f"{path}: stored graphs cannot be joined into a program; name the source files")
        yield graph


def _telling_of_fallbacks(graphs: Iterator["poem.ProgramGraph"]) -> Iterator["poem.ProgramGraph"]:
    counts, example = Counter[bool](), ""
    for graph in graphs:
        fell_back = "source" in graph.ir_route and graph.ir_note is not None and "not on PATH" not in graph.ir_note
        counts[fell_back] += 1
        if fell_back and not example:
            example = ": ".join(filter(None, (graph.path, graph.ir_note)))
        yield graph
    if example:
        tell(f"{counts[True]} of {counts.total()} graphs took the source route. The first: {example}")


def _write(graphs: Iterator["poem.ProgramGraph"], form: str, output: Path | None) -> None:
    from poem.graph import exports, store
    from poem.report.viewer.page import page

    if form == "store":
        with destination(output) as stream:
            if stream.isatty():
                raise PoemError("the stored form is binary; give -o FILE.graphs")
            store.write_graphs(graphs, stream)
    elif form == "json":
        write_text((piece for graph in graphs for piece in chain(exports.json_pieces(graph), "\n")), output)
    elif form == "dot":
        write_text(map(exports.to_dot, graphs), output)
    elif form == "graphml":
        write_text(exports.graphml_pieces(graphs), output)
    else:
        write_text([page((graph, None) for graph in graphs)], output)
