"""Whether a `.h` file is C or C++."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from poem.frontend.c.lexing import lex
from poem.frontend.discovery import code_files, language_of
from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError
from poem.toolchain.git import repository_of

_ONLY_IN_CPP = re.compile(
    rb"\b(?:namespace\b[\s\w:]*+\{|using\s++namespace\b|template\s*+<|class\s++\w[^;(){}=]*+\{|std\s*+::"
    rb"|(?:public|protected|private)\s*+:\s*+[A-Za-z_~])"
)
_WRITTEN_FOR_BOTH = re.compile(rb"#\s*if(?:n?def|\s[^\n]*defined)[\s(]+__cplusplus")


class Headers:
    """A header's project is its git repository, or else the folder that was named, or else the files beside it."""

    def __init__(self, named: Iterable[Path] = ()) -> None:
        self._folders = {Path(os.path.realpath(path)) for path in named}  # `resolve` raises on a loop of links
        self._sources: dict[Path, set[str | None]] = {}

    def language_of(self, file: Path) -> str | None:
        """Any other file's is what its name says."""
        if file.suffix.lower() != ".h":
            return language_of(file)
        sources = self._sources_around(Path(os.path.realpath(file.parent)))
        if sources == {"c"}:
            return "c"
        try:
            text = Source(Job("c", str(file)).read()).text
        except (OSError, PoemError):  # which is reported when its graph is built
            return "c"
        needs_cpp, allows_c = _ONLY_IN_CPP.search(lex(text).code), _WRITTEN_FOR_BOTH.search(text)
        is_cpp = (needs_cpp or not allows_c) if sources == {"cpp"} else (needs_cpp and not allows_c)
        return "cpp" if is_cpp else "c"

    def _sources_around(self, folder: Path) -> set[str | None]:
        top = repository_of(folder) or next((one for one in (folder, *folder.parents) if one in self._folders), None)
        if (project := top or folder) not in self._sources:
            files = code_files(top, lambda _: None) if top else folder.glob("*")
            self._sources[project] = {language_of(file) for file in files if file.suffix.lower() != ".h"} & {"c", "cpp"}
        return self._sources[project]
