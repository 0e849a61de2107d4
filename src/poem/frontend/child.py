"""The child process that does jobs.

A reply is + with a line of its warnings as JSON and then stored graphs, or - and the cause.
"""

import json
import warnings
from collections.abc import Callable
from functools import partial

from poem.frontend.cache import stored_graphs
from poem.frontend.job import Job
from poem.support.errors import PoemError, PoemWarning
from poem.support.worker import serve


def answer(work: Callable[[Job], bytes], request: bytes) -> bytes:
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", PoemWarning)
            stored = work(Job.from_json(request))
        return b"+%b\n%b" % (json.dumps([str(one.message) for one in caught]).encode(), stored)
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
    serve(partial(answer, stored_graphs))
