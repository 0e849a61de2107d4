"""The list of tasks, and what each adds to the core. The core finds a task's code by name, and never imports it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

TASKS = ("classify", "opencl", "vectorize", "scan")  # folders of `poem.tasks`; `reproduce all` keeps this order
Entries = Mapping[str, str]


@dataclass(frozen=True)
class Task:
    """The `TASK` of a folder's `__init__.py`. Each value is `module:name` within that folder, imported on first use."""

    commands: Entries = field(default_factory=dict)  # functions for Typer, by the words that follow `poem`
    studies: Entries = field(default_factory=dict)  # each a `Study`, for `poem reproduce`
    networks: Entries = field(default_factory=dict)  # subclasses of `Backbone`, by their `KIND`
    datasets: Entries = field(default_factory=dict)  # each a `DataSet`, for `poem data`


@dataclass(frozen=True)
class DataSet:
    terms: str
    write: Callable[[Path, str | None], Iterable[Path]]  # into a folder, and from a mirror if one is given
    is_download: bool = False


def entries(part: Literal["commands", "studies", "networks", "datasets"]) -> dict[str, Callable[[], Any]]:
    """Those of all tasks, by name. Calling one imports it."""
    return {
        name: partial(resolve_name, f"poem.tasks.{task}.{reference}")
        for task in TASKS
        for name, reference in getattr(resolve_name(f"poem.tasks.{task}:TASK"), part).items()
    }


def included_models() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("tasks/*/models/*.poem")}
