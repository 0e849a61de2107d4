"""`poem coarsen`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Exit, Option

import poem
from poem.cli import options
from poem.cli.formats import format_of
from poem.cli.output import FAILURE, tell, write_lines, write_text
from poem.support.errors import PoemError
from poem.support.files import refuse_to_overwrite


def coarsen(
    context: Context,
    path: Annotated[Path, Argument(metavar="FILE", help="OpenCL source. Compiler flags follow --.")],
    factor: Annotated[int | None, Option(metavar="N", help="How many work-items become one.")] = None,
    model: Annotated[Path | None, Option("--model", metavar="MODEL", help="Predicts each kernel's factor.")] = None,
    aux: options.AuxValues = None,
    kernel: Annotated[list[str] | None, Option(metavar="NAME", help="Rewrite only these. [default: all]")] = None,
    dimension: Annotated[int, Option(metavar="0|1|2", help="In which the launch shrinks.")] = 0,
    form: Annotated[Literal["code", "json"], Option("--format", help="json has the factors and the code.")] = "code",
    output: options.Output = None,
) -> None:
    """Rewrite OpenCL kernels so that each work-item does the work of several, and say how to launch them."""
    chosen = form if options.is_given(context, "form") else format_of(output, "code", "json")
    if output:
        refuse_to_overwrite(output, [path, model])
    refusals: list[PoemError] = []
    given = options.keywords(context, "output", "aux")
    result = poem.coarsen(**given, aux=options.aux_values(aux), flags=context.obj, on_error=refusals.append)
    if refusals:  # a file with some kernels unchanged would be launched wrongly
        for refusal in refusals:
            tell(str(refusal))
        if len(refusals) < len(result["factors"]):
            tell("nothing was written; name the other kernels with --kernel")
        raise Exit(FAILURE)
    if chosen == "json":
        write_lines([result], chosen, path=output)
    else:
        write_text([result["code"]], output)
    for name, own in result["factors"].items():
        change = f"divide the global size in dimension {dimension} by {own}, to a multiple of the unchanged local size"
        tell(f"{name}: factor {own}: {change if own > 1 else 'the kernel and its launch stay as they are'}")
