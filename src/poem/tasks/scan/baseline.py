"""Telling findings that were seen before from new ones."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from poem.graph.program import ProgramGraph
from poem.support.errors import PoemError
from poem.support.files import checksum
from poem.support.json_values import json_values
from poem.support.unpacking import unpacked_bytes

_ANY_VERSION = "poemFunction/"
FINGERPRINT_KEY = f"{_ANY_VERSION}v1"  # in SARIF


def fingerprints(file_name: str, graphs: Iterable[ProgramGraph]) -> Iterator[str]:
    """They name the function alone, so that neither a moved line nor another model's verdict changes them."""
    seen = Counter[str]()
    for graph in graphs:
        identity = json.dumps([file_name, graph.function, _parameter_types(graph)])
        seen[identity] += 1
        yield checksum(f"{identity}{seen[identity]}".encode())[:24]


def _parameter_types(graph: ProgramGraph) -> list[str]:
    """What tells overloads apart. C has none."""
    if graph.language == "c":
        return []
    inner = set(graph.edges["ASTChild"][:, 0].tolist())
    tokens = [label for node, label in enumerate(graph.labels[: graph.ast_size]) if node not in inner]
    head = list(
        takewhile(lambda token: token != "{", tokens[tokens.index("function") if "function" in tokens else 0 :])
    )
    return [
        token for token in takewhile(lambda token: token != ")", head) if re.match(r"\w|\[", token) and token != "final"
    ]


def read_baseline(path: Path) -> set[str]:
    """The fingerprints of the findings in an earlier scan's JSON or SARIF."""
    advice = f"`poem scan PATH -o {path.stem}.jsonl` writes one"
    try:
        rows = [row for _, row in json_values(path, unpacked_bytes(path).decode("utf-8-sig"))]
    except UnicodeDecodeError as error:
        raise PoemError(f"{path}: not UTF-8; write the baseline with -o") from error
    except PoemError as error:
        raise PoemError(f"{error}. It is not a baseline; {advice}") from error
    try:
        return {key for row in rows for key in (_in_sarif(path, row) if "runs" in row else _in_line(row))}
    except (KeyError, TypeError, AttributeError) as error:
        raise PoemError(f"{path}: JSON, but not a baseline; {advice}") from error


def _in_line(row: Mapping[str, Any]) -> list[str]:
    if not isinstance(row["flagged"], int) or not isinstance(row["fingerprint"], str):
        raise TypeError
    return [row["fingerprint"]] if row["flagged"] else []


def _in_sarif(path: Path, log: Mapping[str, Any]) -> Iterator[str]:
    """A merged log has other tools' runs too, and may list fixed findings as absent."""
    runs = [run for run in log["runs"] if run["tool"]["driver"]["name"] == "poem"] or log["runs"]
    for result in (result for run in runs for result in run["results"]):
        if result.get("level") == "none" or result.get("baselineState") == "absent":
            continue
        keys = result["partialFingerprints"]
        if FINGERPRINT_KEY not in keys and any(key.startswith(_ANY_VERSION) for key in keys):
            raise PoemError(f"{path}: its fingerprints are newer than this poem reads; upgrade poem")
        yield keys[FINGERPRINT_KEY]
