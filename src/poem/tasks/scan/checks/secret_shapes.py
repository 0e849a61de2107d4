"""Which names stand for secrets, and which texts look like real ones."""

import re

_FORMATS = {
    "an AWS access key": r"\b(AKIA|ASIA)[A-Z2-7]{16}\b",
    "a GitHub token": r"\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60})",
    "a GitLab token": r"\bglpat-[\w-]{20}",
    "a Slack token": r"\bxox[abprs]-\d[\w-]{20}|hooks\.slack\.com/services/T\w+/B\w+/\w{20}",
    "a Stripe key": r"\b[sr]k_live_[A-Za-z0-9]{16}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "a SendGrid key": r"\bSG\.[\w-]{22}\.[\w-]{43}",
    "an npm token": r"\bnpm_[A-Za-z0-9]{36}",
    "a signed JSON web token": r"\beyJ[\w-]{10,999}\.eyJ[\w-]{10,999}\.[\w-]{20}",
    "a private key": r"-----BEGIN [A-Z ]{0,12}PRIVATE KEY-----(\s|\\n){0,40}[A-Za-z0-9+/]{40}",
    "a password in an address": r"\w://[\w.-]{1,64}:(?=[^\s/@]{0,64}\d)[^\s/@:%${}<>]{6,64}@\w",
}
_ANY_FORMAT = re.compile("|".join(f"(?P<_{number}>{one})" for number, one in enumerate(_FORMATS.values())))
_SHORTEST_FORMAT = 20
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = r"password|passwd|passphrase|passcode|pwd|pass|pw|secret|credentials?"
_KEY = (
    r"(api|app|access|secret|private|priv|signing|sign|encryption|crypto|cipher|master|license"
    r"|aes|des|hmac|jwt|auth|shared) ?key"
    r"|(api|auth|access|refresh|bearer|secret|admin|session|oauth|bot|service|master) ?token"
)
_ENDING = r"( (bytes|hex|string|str|base|value|data))?$"
_SECRET_NAME = re.compile(rf"(^| )({_PASSWORD}|{_KEY}){_ENDING}")
_VAGUE_NAME = re.compile(rf"(^| )(key|token){_ENDING}")
_PLACEHOLDER = re.compile(
    r"(?i)^(true|false|null|none)$|example|placeholder|dummy|sample|redacted|your|todo|insert|replace"
    r"|x{4}|\*{3}|0{8}|[$#%]\{|\{\w*\}|%[sd@]|<.*>"
)
# A property, header, path, class or algorithm.
_NAME_OF_SOMETHING = re.compile(r"[-./@_:]*[A-Za-z]+\d{0,3}([-./_:=]+[A-Za-z]+\d{0,3})*[-./_:=]*|\w+://.*|[\d.]+\.\d+")
_RANDOM_RUN = re.compile(r"[A-Za-z0-9+/]{16,}")


def known_format(text: str) -> str | None:
    found = len(text) >= _SHORTEST_FORMAT and _ANY_FORMAT.search(text)
    if not found or _PLACEHOLDER.search(found[0]):
        return None
    return next(what for number, what in enumerate(_FORMATS) if found[f"_{number}"])


def _words(name: str) -> str:
    return " ".join(_WORDS.findall(name.rpartition(".")[2])).lower()


def is_secret_name(name: str) -> bool:
    words = _words(name)
    return bool(_SECRET_NAME.search(words) or _VAGUE_NAME.search(words))


def secrecy(name: str, text: str) -> float:
    """How surely the text that goes with this name is a secret; 0 if it is not."""
    if _PLACEHOLDER.search(text) or re.search(r"\s", text) or not text.isascii():
        return 0
    words = _words(name)
    if any(_looks_random(run) for run in _RANDOM_RUN.findall(text)):
        return 0.9 if _SECRET_NAME.search(words) else 0.75
    if not _SECRET_NAME.search(words):
        return 0
    has_digit, repeats_name = re.search(r"\d", text), words.split()[-1] in text.lower()
    if _NAME_OF_SOMETHING.fullmatch(text):
        if has_digit and len(text) >= 7 and not re.search("[./:]", text):
            return 0.75
        return 0 if repeats_name or re.search("[./:]", text) else 0.5
    return 0.8 if len(text) >= 6 and re.search(r"[A-Za-z\d]{2}", text) and not re.search(r"[\[\\(|]", text) else 0.5


def _looks_random(run: str) -> bool:
    """Letters and digits take turns more often than in any word."""
    return len(re.findall(r"\d+", run)) >= 3 and len(set(run)) >= 8 and not run.isdigit()
