"""Source text to typed statements.

The front end's walk gives each function's blocks and steps. `ProcedureLowering` turns the steps into statements, and
`FileLowering` gathers a file's procedures. A language subclasses both, to say what its names and expressions mean.
"""

from collections.abc import Sequence
from pkgutil import resolve_name

from poem.frontend.syntax.source import Source
from poem.program.declarations import DeclarationTable
from poem.program.lowering.file import FileLowering, Locator
from poem.program.statements import Unit

_LOWERINGS = {  # any other language is lowered without types
    "c": "poem.program.c.file:CFileLowering",
    "opencl": "poem.program.c.file:CFileLowering",
    "cpp": "poem.program.c.cpp:CppFileLowering",
    "java": "poem.program.java.file:JavaFileLowering",
    "swift": "poem.program.swift.file:SwiftFileLowering",
}


def lower_source(
    text: bytes,
    language: str,
    path: str,
    *,
    headers: Sequence[bytes] = (),
    locate: Locator | None = None,
    declarations: DeclarationTable | None = None,
) -> Unit:
    """For preprocessed C, `headers` are runs of whole declarations, and `locate` leads back to the user's text.

    For Java and Swift, `declarations` are those of the program's files.
    """
    lowering: type[FileLowering] = resolve_name(_LOWERINGS[language]) if language in _LOWERINGS else FileLowering
    others = (declarations or DeclarationTable({})).seen_from(language, path)
    return lowering(Source(text), language, path, locate, headers).unit(others)
