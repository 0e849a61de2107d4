"""Reading a git repository without writing to it, or running any program that its configuration names."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from pathlib import Path

from poem.support.children import run_child
from poem.support.errors import PoemError

TIMEOUT = 300.0
_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "color.ui=never",
    "diff.autoRefreshIndex=false",  # `diff` would write the index, whatever GIT_OPTIONAL_LOCKS says
)
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
# A hook sets these, and they would win over the folder that was asked for.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG_PARAMETERS")
_SUBMODULE_PATH = re.compile(r'^\s*path\s*=\s*"?(.*?)/?"?\s*$', re.MULTILINE)
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--ignore-submodules")
_OPTIONS = dict.fromkeys(("diff", "diff-index", "diff-files", "diff-tree", "log", "show"), _PLAIN_DIFF) | {
    "status": ("--ignore-submodules",),
    "blame": ("--no-textconv",),
}
_READS_WORK_TREE = ("diff", "diff-index", "diff-files", "status", "ls-files", "blame")


def is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree that holds a resolved folder."""
    return next(filter(is_repository, (folder, *folder.parents)), None)


def superproject_of(root: Path) -> Path:
    """The outermost repository of which this one is a submodule, or else itself. It needs no git."""
    outer = repository_of(root.parent)
    if outer is None or outer == root or not (file := outer / ".gitmodules").is_file():
        return root
    submodules = _SUBMODULE_PATH.findall(os.fsdecode(file.read_bytes()))
    return superproject_of(outer) if root.relative_to(outer).as_posix() in submodules else root


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """What a command that only reads prints. The first argument is the command's name."""
    command, *rest = arguments
    settings = _without_filters(folder) if command in _READS_WORK_TREE else {}
    return _run(folder, [command, *_OPTIONS.get(command, ()), *rest], stdin, settings)


def read_blobs(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """The contents of objects by their ids, less those that the repository lacks."""
    output = BytesIO(git(folder, "cat-file", "--batch", "--buffer", stdin="\n".join(dict.fromkeys(names)).encode()))
    blobs = {}
    while header := output.readline().split():
        if header[-1] != b"missing":
            blobs[header[0].decode()] = output.read(int(header[-1]))
            output.read(1)
    return blobs


def _without_filters(folder: Path) -> dict[str, str]:
    """Git passes a work tree's files through their filters, and has no one switch for that."""
    keys = os.fsdecode(git(folder, "config", "--list", "--name-only", "-z")).split("\0")
    return {key: "" for key in keys if key.startswith("filter.")}


def _run(folder: Path, arguments: Sequence[str], stdin: bytes, settings: Mapping[str, str]) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY} | _ENVIRONMENT
    for number, (key, value) in enumerate(settings.items(), int(environment.get("GIT_CONFIG_COUNT") or 0)):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        environment["GIT_CONFIG_COUNT"] = str(number + 1)
    always = (word for setting in _SETTINGS for word in ("-c", setting))  # git before 2.31 ignores the variables
    command = ["git", "--no-pager", *always, "-C", str(folder), *arguments]
    try:
        process = run_child(command, stdin, TIMEOUT, env=environment)
    except OSError as error:
        raise PoemError(f"cannot run git: {error.strerror}; install it and put it on PATH") from error
    except subprocess.TimeoutExpired:
        raise PoemError(f"{folder}: git {arguments[0]} took longer than {TIMEOUT:g} s") from None
    if process.returncode and (arguments[0], process.returncode) != ("check-ignore", 1):  # its way to say "none"
        lines = process.stderr.decode(errors="replace").splitlines() or [f"git {arguments[0]} failed"]
        cause = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[0])
        raise PoemError(f"{folder}: {cause.removeprefix('fatal: ').removeprefix('error: ')}")
    return process.stdout
