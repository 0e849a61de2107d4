"""Doing independent calls on a Ray cluster, in place of this machine's processes."""

import logging
import socket
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urlsplit

from poem.support.errors import PoemError
from poem.version import __version__

_RETRIES = 5  # after its worker dies; a call that raises is not tried again
_CALLS_PER_CORE = 4
_is_connected = ContextVar("is_connected", default=False)
Result = TypeVar("Result")


@contextmanager
def on_ray(address: str) -> Iterator[None]:
    """Within this block, graphs, folds and search trials are computed on the cluster at `HOST:PORT`.

    Each node needs this version of poem, and any source files under the same paths. See docs/scaling.md.
    """
    try:
        import ray
    except ImportError:
        raise PoemError("Ray is not installed; `pip install 'poem-gnn[ray]'` adds it") from None
    if is_own := not ray.is_initialized():
        _check_listening(address)
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ray.exceptions.RayError, ConnectionError, RuntimeError) as error:
            raise PoemError(f"cannot use Ray at {address}: {' '.join(str(error).split())}") from error
    token = _is_connected.set(True)
    try:
        yield
    finally:
        _is_connected.reset(token)
        if is_own:
            ray.shutdown()


def is_connected() -> bool:
    return _is_connected.get()


def _check_listening(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    try:
        place = urlsplit(f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise PoemError(f"a Ray address is HOST:PORT, as `ray start --head` prints it, not {address!r}")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise PoemError(f"no Ray cluster answers at {address}: {error.strerror or error}") from error


def remote_results(
    calls: Iterable[Callable[[], Result]], *, in_order: bool = True, gpu_calls: Container[int] = ()
) -> Iterator[Result]:
    """The calls whose numbers are in `gpu_calls` each reserve a GPU, if the cluster has any."""
    import ray

    resources, waiting, remote = ray.cluster_resources(), enumerate(calls), ray.remote(_checked)

    def submit(number: int, call: Callable[[], Result]) -> Any:
        gpus = int(number in gpu_calls and "GPU" in resources)
        return remote.options(max_retries=_RETRIES, num_gpus=gpus).remote(call, __version__)

    most = _CALLS_PER_CORE * max(1, int(resources.get("CPU", 0)))
    pending: list[Any] = []
    try:
        while pending := pending + [submit(*numbered) for numbered in islice(waiting, most - len(pending))]:
            done = pending[0] if in_order else ray.wait(pending)[0][0]
            result = ray.get(done)
            pending.remove(done)
            yield result
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, PoemError | OSError):
            raise error.cause from None
        raise PoemError(f"a Ray node failed: {str(error).strip().splitlines()[-1]}") from error
    except ray.exceptions.RayError as error:
        raise PoemError(f"Ray failed: {str(error).strip().splitlines()[0]}") from error
    finally:
        for call in pending if ray.is_initialized() else ():
            ray.cancel(call)


def _checked(call: Callable[[], Result], version: str) -> Result:
    if version != __version__:
        raise PoemError(f"the Ray node {socket.gethostname()} has poem {__version__}, and this is {version}")
    return call()
