"""What the analyses of a scan report."""

from typing import NamedTuple

DEFAULT_THRESHOLD = 0.7
AUDIT_THRESHOLD = 0.4


class Step(NamedTuple):
    """One place on the way from a flaw's cause to where it does harm."""

    path: str  # as the file's job names it
    line: int
    function: str
    note: str
    start: int = 0  # the bytes of the file to underline; both are 0 if that is not known
    end: int = 0


class Finding(NamedTuple):
    cwe: int
    score: float  # how sure the analysis is, from 0 to 1
    message: str  # one sentence that names the value, its origin and its use; it holds no line number
    trace: tuple[Step, ...]  # the sink comes last
    subject: str  # the function that is called or the variable that is used there; it tells findings apart


class Gap(NamedTuple):
    """Code that was analysed only in part."""

    path: str
    function: str  # empty for a whole file
    reason: str
