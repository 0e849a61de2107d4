"""Source text to typed statements.

The front end's walk gives each function's blocks and steps. `ProcedureLowering` turns the steps into statements, and
`FileLowering` gathers a file's procedures. A language subclasses both, to say what its names and expressions mean.
"""

from collections.abc import Sequence

from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.program.lowering.file import FileLowering, Locator
from poem.program.statements import Unit


def lower_source(
    text: bytes, language: str, path: str, *, headers: Sequence[object] = (), locate: Locator | None = None
) -> Unit:
    """For preprocessed C, `headers` come from `read_header`, and `locate` maps a span of `text` to the user's text."""
    return FileLowering(Source(text), grammar_of(language), language, path, locate).unit()
