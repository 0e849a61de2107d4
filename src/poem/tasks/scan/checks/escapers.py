"""Functions that escape text for HTML by hand, and forget a quote."""

import re
from collections.abc import Iterator

from poem.program.statements import Assign, Call, Return, Statement, Store
from poem.tasks.scan.checks.statements import statements_of, text_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.findings import Finding

_ENTITIES = {'"': re.compile(r"(?i)&(quot|#0*34|#x0*22);"), "'": re.compile(r"(?i)&(apos|#0*39|#x0*27);")}
_FOR_HTML = re.compile(r"(?i)html|xss")
_NO_ESCAPER = re.compile(r"(?i)^<|unescape|decode")
_NUMBERED = "&#"  # it makes an entity of any character
_SCORE = 0.5  # the result may never stand in an attribute


def incomplete_escapers(subject: Subject) -> Iterator[Finding]:
    procedure = subject.body.procedure
    if not _FOR_HTML.search(procedure.symbol) or _NO_ESCAPER.search(procedure.name):
        return
    written = {text: one for one in statements_of(subject) for text in _texts(one, subject)}
    if not {"&lt;", "&amp;"} <= written.keys() or any(text.rstrip("x") == _NUMBERED for text in written):
        return
    if kept := [quote for quote, entity in _ENTITIES.items() if not any(map(entity.fullmatch, written))]:
        message = f"`{procedure.name}` escapes `<` but not `{kept[0]}`, which can end the value of an attribute"
        yield Finding(79, _SCORE, message, (subject.step(written["&lt;"].location, "`<` is escaped"),), procedure.name)


def _texts(statement: Statement, subject: Subject) -> Iterator[str]:
    if isinstance(statement, Call | Assign):
        operands = statement.arguments if isinstance(statement, Call) else statement.operands
        yield from filter(None, (text_of(operand, subject) for operand in operands))
    elif isinstance(statement, Return | Store) and (text := text_of(statement.value, subject)):
        yield text
