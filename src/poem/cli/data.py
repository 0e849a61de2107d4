"""`poem data`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from poem.cli.formats import check_folder_name
from poem.cli.output import tell, write_text
from poem.support.errors import check_choice


def data(
    name: Annotated[str | None, Argument(help="devmap, coarsening or demo. With none, list them.")] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", callback=check_folder_name, help="[default: data/NAME]")
    ] = None,
    mirror: Annotated[str | None, Option(metavar="URL", help="Where else the same files are.")] = None,
) -> None:
    """Download a published data set and check it, or generate the demo set."""
    from poem.tasks.classify.demo import write_demo
    from poem.tasks.opencl.downloads import DATA_SETS, download

    if name is None:
        listing = {"demo": "Small C functions that poem generates, labelled by construction. Free to use."}
        listing |= {key: published.terms for key, published in DATA_SETS.items()}
        write_text(f"{key}: {terms}\n" for key, terms in listing.items())
        return
    check_choice("data set", name, ("demo", *DATA_SETS))
    folder = out or Path("data", name)
    if name == "demo":
        paths = write_demo(folder)
    else:
        tell(DATA_SETS[name].terms)
        paths = download(DATA_SETS[name], folder, mirror)
    write_text(f"{path}\n" for path in paths)
