"""Reading an earlier scan's JSON or SARIF, to tell the findings that were seen before from new ones."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from poem.support.errors import PoemError
from poem.support.json_values import json_values
from poem.support.unpacking import unpacked_bytes
from poem.tasks.scan.triage.fingerprints import FINDING_FINGERPRINT, VERSION

FUNCTION_KEY, FINGERPRINT_KEY = "poemFunction/v1", f"poemFinding/v{VERSION}"  # in SARIF


class KnownFinding(NamedTuple):
    path: str
    fingerprint: str


class Baseline(NamedTuple):
    functions: frozenset[str] = frozenset()  # version 1 knows only these fingerprints, and silences all in them
    findings: frozenset[KnownFinding] = frozenset()


class _NewerError(Exception):
    pass


def read_baseline(path: Path) -> Baseline:
    advice = f"`poem scan PATH -o {path.stem}.jsonl` writes one"
    try:
        rows = [row for _, row in json_values(path, unpacked_bytes(path).decode("utf-8-sig"))]
    except UnicodeDecodeError as error:
        raise PoemError(f"{path}: not UTF-8; write the baseline with -o") from error
    except PoemError as error:
        raise PoemError(f"{error}. It is not a baseline; {advice}") from error
    try:
        known = [one for row in rows for one in (_in_sarif(row) if "runs" in row else _in_line(row))]
    except (KeyError, IndexError, TypeError, AttributeError, UnicodeError) as error:
        raise PoemError(f"{path}: JSON, but not a baseline; {advice}") from error
    except _NewerError:
        raise PoemError(f"{path}: its fingerprints are newer than this poem reads; upgrade poem") from None
    return Baseline(
        frozenset(one for one in known if isinstance(one, str)),
        frozenset(one for one in known if isinstance(one, KnownFinding)),
    )


def _in_line(row: Mapping[str, Any]) -> Iterator[str | KnownFinding]:
    if not isinstance(row["flagged"], int) or not isinstance(row["fingerprint"], str):
        raise TypeError
    if row["flagged"] and "findings" in row:
        yield from (_known(row["path"], finding["fingerprint"]) for finding in row["findings"])
    elif row["flagged"]:
        yield row["fingerprint"]


def _in_sarif(log: Mapping[str, Any]) -> Iterator[str | KnownFinding]:
    """A merged log has other tools' runs too, and may list fixed findings as absent."""
    runs = [run for run in log["runs"] if run["tool"]["driver"]["name"] == "poem"] or log["runs"]
    for result in (result for run in runs for result in run["results"]):
        if result.get("level") == "none" or result.get("baselineState") == "absent":
            continue
        keys = result["partialFingerprints"]
        if FINGERPRINT_KEY in keys:
            uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            yield _known(os.fsdecode(unquote_to_bytes(uri)), keys[FINGERPRINT_KEY])
        elif any(key.startswith(("poemFunction/", "poemFinding/")) and key != FUNCTION_KEY for key in keys):
            raise _NewerError
        elif isinstance(keys[FUNCTION_KEY], str):
            yield keys[FUNCTION_KEY]
        else:
            raise TypeError


def _known(path: str, fingerprint: str) -> KnownFinding:
    if isinstance(path, str) and FINDING_FINGERPRINT.fullmatch(fingerprint):
        return KnownFinding(path, fingerprint)
    version = re.match(r"(\d{1,3})-", fingerprint)
    raise _NewerError if version and int(version[1]) > VERSION else TypeError
