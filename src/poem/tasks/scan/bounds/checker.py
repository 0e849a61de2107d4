"""The check of bounds as a scan's checker."""

from collections.abc import Iterator, Mapping

from poem.program.statements import Location
from poem.tasks.scan.bounds.candidates import Access, Candidate, Summary, candidates, summarise
from poem.tasks.scan.bounds.ranking import HIGHEST, score
from poem.tasks.scan.bounds.uses import BACKWARDS, COPY_TO, READ, STRING, SUBTRACTION, WRITE
from poem.tasks.scan.engine.checker import Checker, WholeProgram
from poem.tasks.scan.findings import Finding, Step


def _findings(summaries: Mapping[str, Summary], _: WholeProgram) -> Iterator[Finding]:
    return map(_finding, candidates(summaries))


def _finding(candidate: Candidate) -> Finding:
    summary, access, features = candidate

    def step(location: Location, note: str) -> Step:
        return Step(summary.path, location.line, summary.function, note, location.start, location.end)

    cwe, message, note = _described(access)
    check = [step(access.check, f"the last check against {access.limit}")] if access.check else []
    return Finding(cwe, score(features), message, (*check, step(access.location, note)), access.pointer)


def _described(access: Access) -> tuple[int, str, str]:
    pointer, callee = "the buffer" if "?" in access.pointer else f"`{access.pointer}`", access.callee.rpartition(":")[2]
    size = (
        "a computed number of" if "?" in access.size else access.size if access.size.isdecimal() else f"`{access.size}`"
    )
    if access.kind == SUBTRACTION:
        note = f"{size} bytes are taken from {pointer}"
        return 191, f"{note[0].upper()}{note[1:]}, and nothing here shows that so many are left", note
    if access.kind == BACKWARDS:
        note = f"{pointer} is used at the offset {size}"
        return 127, f"{note[0].upper()}{note[1:]}, and nothing here keeps that from being negative", note
    is_write = access.kind in (WRITE, COPY_TO)
    if access.kind in (READ, WRITE):
        note = f"{pointer} is {'written' if is_write else 'read'}"
    elif access.kind == STRING:
        note = f"`{callee}` reads {pointer} up to a terminator"
    else:
        note = f"`{callee}` {'writes' if is_write else 'uses'} {size} byte{'s' * (size != '1')} at {pointer}"
    if access.room is None:
        lack = f"nothing here keeps that within {access.limit}"
    else:
        lack = f"the checks here let that go {-access.room} byte{'s' * (access.room < -1)} past {access.limit}"
    return 787 if is_write else 125, f"{note[0].upper()}{note[1:]}, and {lack}", note


BOUNDS = Checker("bounds", ("c",), summarise, _findings, (Summary, Access, Location), HIGHEST)
