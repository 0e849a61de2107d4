"""Runs in ProGraML's own environment. For each line of JSON with `c` or `ll`, it builds a graph and answers."""

import json
import sys
from unittest.mock import MagicMock

for unused in ("dgl", "dgl.heterograph"):
    sys.modules[unused] = MagicMock()

import programl  # noqa: E402

for line in sys.stdin:
    request = json.loads(line)
    graph = programl.from_llvm_ir(request["ll"]) if "ll" in request else programl.from_cpp(request["c"], language="c")
    print(len(graph.node), flush=True)
