"""Reading models from TOML, with errors that name the line."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from poem.support.errors import PoemError
from poem.tasks.scan.library.entries import VERSION, Entry, Models


@cache
def included_entries(language: str) -> Sequence[Entry]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    texts = {file.name: file.read_text(encoding="utf-8") for file in files}
    return [entry for name, text in texts.items() for entry in read_entries(name, text, read_tables(name, text))]


def read_tables(name: str, text: str) -> dict[str, Any]:
    """All but `version`, which is checked."""
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = str(error).partition(" (at ")[0]
        raise PoemError(f"{name}:{line[1] if line else len(text.splitlines())}: not TOML: {cause}") from None
    version = tables.pop("version", VERSION)
    if type(version) is not int or version != VERSION:
        advice = "upgrade poem" if type(version) is int and version > VERSION else f"write version = {VERSION}"
        raise PoemError(f"{name}:{line_of(text, ['version'])}: cannot read version {version!r}; {advice}")
    return tables


def read_entries(name: str, text: str, tables: Mapping[str, Any]) -> list[Entry]:
    try:
        return Models.model_validate(tables).entries()
    except ValidationError as error:
        raise located_error(name, text, error) from None


def located_error(name: str, text: str, error: ValidationError, within: Sequence[str] = ()) -> PoemError:
    """A misspelt key is also a missing one, so it is named first."""
    first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    keys = [*within, *first["loc"]]
    names = [key for key in keys if isinstance(key, str)][:2]
    cause = {
        "extra_forbidden": "no such key or table is known",
        "missing": "it is missing",
        "list_type": f"write each as [[{names[0]}]]" if len(keys) == 1 else "it must be a list",
    }.get(first["type"], first["msg"].removeprefix("Value error, "))
    return PoemError(f"{name}:{line_of(text, keys)}: {'.'.join(names)}: {cause}")


def line_of(text: str, keys: Sequence[int | str]) -> int:
    """As far as the keys lead. A number picks one of the tables that share a name."""
    start = 0
    for depth, key in enumerate(keys):
        if isinstance(key, str):
            name = rf"""["']?{re.escape(key)}["']?"""
            found = list(re.compile(rf"(?m)^[ \t]*(?:\[+\s*(?:\w+\.)?{name}\s*\]|{name}\s*[=.])").finditer(text, start))
            number = next((one for one in keys[depth + 1 : depth + 2] if isinstance(one, int)), 0)
            if not found:
                break
            chosen = found[min(number, len(found) - 1)].start()
            if depth and re.search(r"\n[ \t]*\[\[", text[start:chosen]):  # that key belongs to a later table
                break
            start = chosen
    return text.count("\n", 0, start) + 1
