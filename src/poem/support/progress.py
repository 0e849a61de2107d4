"""Progress bars on stderr, drawn only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from poem.support.terminal import printable

if TYPE_CHECKING:
    from rich.console import Console


@cache
def _console() -> "Console":
    """Nested bars must share one console."""
    from rich.console import Console

    return Console(stderr=True)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[str], None]]:
    """Yield a function that advances the bar by one and shows a short status beside it."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda status: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[status]}", markup=False),
    )
    with Progress(*columns, console=_console(), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(printable(title), total=total, status="")
        yield lambda status: bar.update(task, advance=1, status=printable(status))
