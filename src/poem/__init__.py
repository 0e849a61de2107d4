"""Program graphs from C, C++, OpenCL, Java and Swift, and a graph network that learns from them.

`__init__.pyi` lists the public names. Each is imported on first use, so that graphs never wait for torch.
"""

import ast
from importlib import import_module
from pathlib import Path

_IMPORTS = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
_MODULE_OF = {alias.name: statement.module for statement in _IMPORTS for alias in statement.names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'poem' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_MODULE_OF[name]), name))


def __dir__() -> list[str]:
    return __all__
