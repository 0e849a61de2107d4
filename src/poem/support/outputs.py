"""The output of a long run, and the scratch file beside it from which the run resumes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from poem.support.files import StrPath, exclusive, refuse_to_overwrite


@contextmanager
def resumable(
    output: StrPath | None, suffix: str, inputs: Iterable[object], *, owns: bool = True
) -> Iterator[Path | None]:
    """Gives the scratch file, and removes it after success. Of several ranks, one `owns` it and the others read it."""
    scratch = None if output is None else Path(f"{Path(output)}.{suffix}")
    if output is None or scratch is None or not owns:
        yield scratch
        return
    refuse_to_overwrite(output, inputs)
    with exclusive(Path(output)):
        yield scratch
        scratch.unlink(missing_ok=True)
