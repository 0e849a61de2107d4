"""Trust managers, hostname verifiers and challenge handlers that accept every peer."""

import re
from collections.abc import Iterator

from poem.program.places import FunctionValue, Temporary
from poem.program.statements import Assign, Branch, Call, Load, Procedure, Return, Statement, Store
from poem.program.types import Named
from poem.tasks.scan.checks.names import THROWN, callee_name, place_name
from poem.tasks.scan.checks.statements import statements_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.findings import Finding
from poem.tasks.scan.library.lookup import simple_name, split_name

_ANY_HOST, _ANY_CERTIFICATE = "the certificate of any host", "any certificate"
_VERIFIERS = {"HostnameVerifier": _ANY_HOST, "X509HostnameVerifier": _ANY_HOST, "TrustStrategy": _ANY_CERTIFICATE}
_TAKES_A_VERIFIER = re.compile(r"(set\w*H|h)ostnameVerifier|loadTrustMaterial|SSLConnectionSocketFactory")
_LOGS = re.compile(r"print\w*|log|debug|info|warn\w*|trace|fine\w*|format|append|toString|get[A-Z]\w*|is\w+Enabled")
_EVALUATES = re.compile(r"SecTrust(Evaluate|Get|Copy)\w*|SecCertificate\w+|(?i:.*(evaluate|valid|verif|pin|trusted).*)")


def blind_trust(subject: Subject) -> Iterator[Finding]:
    language = subject.context.unit.language
    if language == "java":
        yield from _overrides(subject)
        yield from _lambdas(subject)
    elif language == "swift":
        yield from _challenges(subject)


def _overrides(subject: Subject) -> Iterator[Finding]:
    procedure = subject.body.procedure
    if procedure.name not in ("checkServerTrusted", "verify", "isTrusted"):
        return
    types = {simple_name(name) for name in subject.context.ancestors(split_name(procedure.symbol).owner)}
    accepted = None
    if procedure.name == "checkServerTrusted":
        if types & {"X509TrustManager", "X509ExtendedTrustManager"} and _never_throws(subject):
            accepted = _ANY_CERTIFICATE
    elif _always_agrees(procedure):
        accepted = next((what for name, what in _VERIFIERS.items() if name in types), None)
    if accepted:
        step = subject.step(procedure.location, f"`{procedure.name}` rejects nothing")._replace(start=0, end=0)
        yield Finding(295, 0.9, f"`{procedure.name}` accepts {accepted}", (step,), procedure.name)


def _never_throws(subject: Subject) -> bool:
    """It throws nothing itself, and each call that could do so has a handler or only writes a log."""
    for number in subject.body.order:
        block = subject.body.procedure.blocks[number]
        for statement in block.statements:
            if isinstance(statement, Store) and place_name(statement.place, subject.body) == THROWN:
                return False
            if _may_reject(statement) and (
                block.handler is None or not _catches(subject.body.procedure, block.handler)
            ):
                return False
    return True


def _may_reject(statement: Statement) -> bool:
    return isinstance(statement, Call) and not _LOGS.fullmatch(callee_name(str(statement.callee)))


def _catches(procedure: Procedure, handler: int) -> bool:
    """A `finally` has statements of its own, while the choice among `catch` clauses has none."""
    return not procedure.blocks[handler].statements and procedure.blocks[handler].handler is None


def _always_agrees(procedure: Procedure) -> bool:
    statements = [statement for block in procedure.blocks for statement in block.statements]
    results = [getattr(one.value, "value", None) for one in statements if isinstance(one, Return)]
    return set(results) == {1} and not any(map(_may_reject, statements))


def _lambdas(subject: Subject) -> Iterator[Finding]:
    for statement in statements_of(subject):
        if isinstance(statement, Store) and isinstance(statement.value, FunctionValue):
            type_, values = statement.place.type, [statement.value]
            accepted = _VERIFIERS.get(simple_name(type_.name)) if isinstance(type_, Named) else None
            name = place_name(statement.place, subject.body)
        elif isinstance(statement, Call) and (
            values := [one for one in statement.arguments if isinstance(one, FunctionValue)]
        ):
            name = callee_name(str(statement.callee))
            accepted = (
                _TAKES_A_VERIFIER.fullmatch(name) and (_ANY_CERTIFICATE if "Trust" in name else _ANY_HOST)
            ) or None
        else:
            continue
        lambdas = (one for one in subject.context.unit.procedures if FunctionValue(one.symbol) in values)
        if accepted and any(map(_always_agrees, lambdas)):
            step = subject.step(statement.location, "the lambda always returns true")
            yield Finding(295, 0.9, f"`{name}` is given a verifier that accepts {accepted}", (step,), name)


def _challenges(subject: Subject) -> Iterator[Finding]:
    """A credential that is made from the server's trust tells the system to skip its own evaluation."""
    calls = [one for one in statements_of(subject) if isinstance(one, Call) and isinstance(one.callee, str)]
    credentials = [
        call for call in calls if str(call.callee).endswith(("URLCredential.init(trust:)", "?.init(trust:)"))
    ]
    if not credentials or any(_EVALUATES.fullmatch(callee_name(str(call.callee))) for call in calls):
        return
    loads = [
        one
        for one in statements_of(subject)
        if isinstance(one, Load) and place_name(one.place, subject.body).endswith("serverTrust")
    ]
    if loads:
        decides = any(isinstance(one, Branch) and _asks_own_code(one, subject) for one in statements_of(subject))
        trace = (
            subject.step(loads[0].location, "the server's trust is read"),
            subject.step(credentials[0].location, "it becomes a credential without being evaluated"),
        )
        message = "`serverTrust` is accepted without being evaluated, so any certificate passes"
        yield Finding(295, 0.6 if decides else 0.9, message, trace, "serverTrust")


def _asks_own_code(branch: Branch, subject: Subject) -> bool:
    pending = [branch.condition]
    while pending:
        operand = pending.pop()
        definition = subject.body.definitions.get(operand.number) if isinstance(operand, Temporary) else None
        if isinstance(definition, Call) and definition.targets:
            return True
        pending += definition.operands if isinstance(definition, Assign) else ()
    return False
