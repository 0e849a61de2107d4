"""The child process that does jobs. A reply starts with + and stored graphs, or with - and the cause."""

from poem.errors import PoemError
from poem.extract.cache import stored_graphs
from poem.extract.job import Job
from poem.toolchain.worker import serve


def _answer(request: bytes) -> bytes:
    try:
        return b"+" + stored_graphs(Job.from_json(request))
    except OSError as error:
        cause = error.strerror or str(error)
    except (PoemError, UnicodeError) as error:
        cause = str(error)
    except MemoryError:
        cause = "its graph needs more memory than the limit"
    except Exception as error:  # one odd file must not end a long run
        cause = f"a fault in poem, please report it: {error!r}"
    return b"-" + cause.encode(errors="replace")


if __name__ == "__main__":
    serve(_answer, has_children=True)
