"""What to build graphs from, and how."""

import json
from dataclasses import dataclass
from pathlib import Path

from poem.frontend.languages import LANGUAGES
from poem.frontend.syntax.source import check_size
from poem.graph.program import RELATION_SETS
from poem.support.errors import PoemError, check_choice
from poem.support.process import DEFAULT_TIMEOUT

# Raise this whenever the same code would give another graph. Models record it.
FRONT_END_VERSION = 1
LLVM = "llvm"  # the language of .ll and .bc files
_LONGEST_TIMEOUT = 86400
IR_CHOICES = ("auto", "compiler", "source")


@dataclass(frozen=True)
class Job:
    """One file, or one piece of `code`. Any `flags` have passed `parsing_flags`."""

    language: str
    path: str | None = None
    code: str | None = None
    ir: str = "auto"
    per: str = "file"
    function: str | None = None
    flags: tuple[str, ...] = ()
    clang: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    cache: bool = True
    relations: str = "paper"
    prelude: str = ""  # for a C file that another includes: what stands before that `#include`

    def __post_init__(self) -> None:
        check_choice("language", self.language, (*LANGUAGES, LLVM))
        check_choice("IR route", self.ir, IR_CHOICES)
        check_choice("unit", self.per, ("file", "function"))
        check_choice("set of relations", self.relations, RELATION_SETS)
        if not 0 < self.timeout <= _LONGEST_TIMEOUT:
            raise PoemError(f"the time limit must be above 0 and at most {_LONGEST_TIMEOUT} s, not {self.timeout:g}")

    @property
    def by_function(self) -> bool:
        return self.per == "function" or self.function is not None

    @property
    def folder(self) -> Path | None:
        return None if self.path is None else Path(self.path).absolute().parent

    def read(self) -> bytes:
        if self.code is not None:
            try:
                return self.code.encode(errors="surrogateescape")
            except UnicodeEncodeError as error:
                raise PoemError(f"not source text: character {error.start + 1} is half a surrogate pair") from None
        assert self.path is not None
        path = Path(self.path)
        check_size(path.stat().st_size)
        if not path.is_file():  # reading a pipe or a device may never end
            raise PoemError("not a regular file")
        return path.read_bytes()

    def to_json(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_json(cls, text: bytes) -> "Job":
        fields = json.loads(text)
        return cls(**fields | {"flags": tuple(fields["flags"])})
