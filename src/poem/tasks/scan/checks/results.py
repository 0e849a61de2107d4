"""Results that must be looked at and are dropped, or are tested in a way that cannot see a failure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poem.analysis.body import operands_of
from poem.program.places import Address, Constant, FunctionValue, Temporary
from poem.program.statements import Assign, Branch, Call, Statement, Store
from poem.tasks.scan.checks.statements import statements_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.findings import Finding
from poem.tasks.scan.library.lookup import simple_name, split_name


class Duty(NamedTuple):
    cwe: int
    score: float
    risk: str


_PRIVILEGES = Duty(273, 0.85, "if it fails, the program keeps its privileges")
_CONFINEMENT = Duty(252, 0.8, "if it fails, the program is not confined")
_INPUT = Duty(252, 0.7, "if it reads less than expected, the rest keeps its old content")
_RANDOM = Duty(252, 0.8, "if it fails, the bytes are not random")
_VERDICT = Duty(252, 0.85, "nothing happens if the check fails")
_FILE = Duty(252, 0.5, "a failure goes unnoticed")
_SCANS = "scanf fscanf wscanf fwscanf"
_DUTIES = {
    name: duty
    for names, duty in {
        "setuid seteuid setreuid setresuid setgid setegid setregid setresgid setgroups initgroups": _PRIVILEGES,
        "ImpersonateNamedPipeClient ImpersonateLoggedOnUser ImpersonateSelf RpcImpersonateClient": _PRIVILEGES,
        "chroot pledge unveil cap_enter": _CONFINEMENT,
        f"read pread recv recvfrom fread fgets fgetws readlink getcwd sscanf swscanf {_SCANS}": _INPUT,
        "getrandom getentropy RAND_bytes RAND_priv_bytes SecRandomCopyBytes": _RANDOM,
        "SSL_get_verify_result X509_verify_cert EVP_VerifyFinal EVP_DigestVerify EVP_DigestVerifyFinal": _VERDICT,
        "SecTrustEvaluateWithError Signature.verify MessageDigest.isEqual HostnameVerifier.verify": _VERDICT,
        "InputStream.read Reader.read RandomAccessFile.read": _INPUT,
        "chdir fchdir chown fchown chmod fchmod rename remove fwrite write fsync ftruncate mlock": _FILE,
        "File.delete File.mkdir File.mkdirs File.renameTo File.createNewFile InputStream.skip": _FILE,
    }.items()
    for name in names.split()
}
_MEMBERS = {name.rpartition(".")[2] for name in _DUTIES}
_NEVER_NEGATIVE = ("fgets", "fgetws", "fread", "fwrite")


def unchecked_results(subject: Subject) -> Iterator[Finding]:
    calls = [(one, name) for one in statements_of(subject) if isinstance(one, Call) and (name := _listed(one, subject))]
    if not calls:
        return
    users: dict[Temporary, list[Statement]] = defaultdict(list)
    for statement in statements_of(subject):
        for operand in operands_of(statement):
            if isinstance(operand, Temporary):
                users[operand].append(statement)
    for call, name in calls:
        duty, member = _DUTIES[name], name.rpartition(".")[2]
        if not users[call.target]:
            if member.endswith("scanf") and _has_defaults(call, subject):
                duty = duty._replace(score=_FILE.score)
            message = f"The result of `{member}` is dropped, so {duty.risk}"
            yield Finding(
                duty.cwe, duty.score, message, (subject.step(call.location, "its result is dropped"),), member
            )
        elif mistake := _mistake(name, users[call.target]):
            step = subject.step(call.location, "its result is tested wrongly")
            yield Finding(253, 0.75, f"The result of `{member}` {mistake}", (step,), member)


def _listed(call: Call, subject: Subject) -> str | None:
    if not isinstance(call.callee, str) or (call.targets and not call.is_library):
        return None
    name = split_name(call.callee)
    if name.member not in _MEMBERS:
        return None
    if not name.owner:
        is_from_c = not call.has_receiver and not (name.labels or "").strip("_:") and call.arguments
        is_closure = is_from_c and isinstance(call.arguments[-1], FunctionValue)
        return name.member if is_from_c and not is_closure and name.member in _DUTIES else None
    if name.member == "read" and len(call.arguments) == 1:  # it skips one byte
        return None
    names = (f"{simple_name(owner)}.{name.member}" for owner in subject.context.ancestors(name.owner))
    return next((one for one in names if one in _DUTIES), None)


def _has_defaults(call: Call, subject: Subject) -> bool:
    """Each variable that it fills was given a value before."""
    stores = (one for one in statements_of(subject) if isinstance(one, Store) and one.value is not None)
    given = {store.place.base for store in stores if store.location < call.location}
    filled = [one.place.base for one in call.arguments[1:] if isinstance(one, Address)]
    return bool(filled) and given.issuperset(filled)


def _mistake(name: str, users: Sequence[Statement]) -> str | None:
    match users:
        case [Assign(operator="<", operands=(_, Constant(0)))] | [
            Assign(operator="==", operands=(_, Constant(-1)))
        ] if name in _NEVER_NEGATIVE:
            return "is never negative, so this test cannot see a failure"
        case [Branch()] | [Assign(operator="!")] | [Assign(operator="==" | "!=", operands=(_, Constant(0)))]:
            if name in _SCANS.split():
                return "is compared only with 0, but at the end of the input it is EOF"
            if name in ("InputStream.read", "Reader.read"):
                return "is compared only with 0, but at the end of the input it is -1"
    return None
