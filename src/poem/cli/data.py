"""`poem data`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from poem.catalogue import entries
from poem.cli import options
from poem.cli.output import tell, write_text
from poem.support.errors import check_choice


def data(
    name: Annotated[str | None, Argument(help="devmap, coarsening or demo. With none, list them.")] = None,
    out: Annotated[Path | None, options.folder_option("[default: data/NAME]")] = None,
    mirror: Annotated[str | None, Option(metavar="URL", help="Where else the same files are.")] = None,
) -> None:
    """Download a published data set and check it, or generate the demo set."""
    known = {key: load() for key, load in entries("datasets").items()}
    if name is None:
        write_text(f"{key}: {dataset.terms}\n" for key, dataset in known.items())
        return
    check_choice("data set", name, known)
    if known[name].is_download:
        tell(known[name].terms)
    write_text(f"{path}\n" for path in known[name].write(out or Path("data", name), mirror))
