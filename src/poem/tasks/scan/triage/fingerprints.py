"""What identifies a function, and a finding, from one scan to the next."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from poem.support.files import checksum
from poem.tasks.scan.findings import Finding
from poem.tasks.scan.weaknesses import weakness

VERSION = 2
# The version; the flaw and its function; the text of its line; its subject; and a count, where several are alike.
FINDING_FINGERPRINT = re.compile(rf"{VERSION}-([0-9a-f]{{16}})-([0-9a-f]{{8}})-([0-9a-f]{{8}})(?:-\d+)?")


def function_fingerprints(file_name: str, functions: Iterable[tuple[str, Sequence[str]]]) -> Iterator[str]:
    """Of names with their parameters' types. Baselines of version 1 hold them."""
    seen = Counter[str]()
    for name, types in functions:
        identity = json.dumps([file_name, name, types])
        seen[identity] += 1
        yield checksum(f"{identity}{seen[identity]}".encode())[:24]


def finding_fingerprint(finding: Finding, function: str, line: bytes) -> str:
    """It holds no path and no line number, so it survives a renamed file and moved lines."""
    flaw = checksum(json.dumps([weakness(finding.cwe).family, function]).encode())
    text, subject = checksum(b"".join(line.split())), checksum(json.dumps(finding.subject).encode())
    return f"{VERSION}-{flaw[:16]}-{text[:8]}-{subject[:8]}"
