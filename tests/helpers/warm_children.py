"""Child processes that read source files for many tests. A new one takes far longer to start than to read a file."""

import os
import pickle
import runpy
import sys
from functools import lru_cache
from pathlib import Path
from unittest.mock import patch

from poem.support.worker import Worker, module_command, serve

_idle = []


class WarmChild:
    """Answers as `child` would, had it been started just now, in this folder and with this environment."""

    def __init__(self, child):
        self._name = child._name
        self._arguments = child._command[len(module_command("")) - 1 :]

    def ask(self, request, timeout):
        try:
            worker = _idle.pop()
        except IndexError:
            worker = Worker(self._name, (sys.executable, "-P", __file__))
        worker._name = self._name
        try:
            return worker.ask(pickle.dumps((Path.cwd(), dict(os.environ), self._arguments, request)), timeout)
        finally:
            _idle.append(worker)


@lru_cache(4)
def _served_by(module, *arguments):
    with patch("poem.support.worker.serve") as caught, patch("sys.argv", [module, *arguments]):
        runpy.run_module(module, {}, "__main__")
    return caught.call_args.args[0]


def _answer(message):
    folder, environment, arguments, request = pickle.loads(message)
    os.chdir(folder)
    if environment != os.environ:
        os.environ.clear()
        os.environ.update(environment)
    return _served_by(*arguments)(request)


if __name__ == "__main__":
    serve(_answer)
