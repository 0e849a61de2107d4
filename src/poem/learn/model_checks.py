"""What a model file must hold for its model to work. A checksum shows only that the file is as it was written.

Each check raises ValueError.
"""

import math
from collections.abc import Mapping
from typing import cast

import numpy as np
from torch import Tensor, nn

from poem.frontend.job import IR_CHOICES
from poem.graph.program import RELATION_SETS
from poem.learn.migrations import Json
from poem.learn.model import Model
from poem.nn.header import Header

_LISTS_OF_NAMES = ("classes", "aux", "languages", "routes", "words", "pieces", "weaknesses", "counted_words")
_TYPES = {"kind": str, "line": str, "front_end": int, "trees": int} | dict.fromkeys(
    ("architecture", "training", "scale", "blend"), dict
)
_MOST_LAYERS = 64


def checked_header(header: Json) -> Header:
    """Before a network is built from it, which takes time for each layer and each channel."""
    for key, kind in (_TYPES | dict.fromkeys(_LISTS_OF_NAMES, list)).items():
        _require(type(header.get(key, kind())) is kind, key)
    for key in _LISTS_OF_NAMES:
        _require(set(map(type, header.get(key, ()))) <= {str}, key)
    _require(header["ir"] in IR_CHOICES, "ir")
    _require(header["relations"] in RELATION_SETS, "relations")
    sizes = header["architecture"]
    rounds, depth = sizes["rounds"], sizes.get("mlp_depth", sizes.get("readers", 1))
    _require(type(rounds) is type(depth) is int and rounds >= 0 and 0 < max(1, rounds) * depth <= _MOST_LAYERS, "depth")
    _require(sizes.get("self_loops", True) in (False, True), "self_loops")
    return cast(Header, header)


def check_tensors(state: Mapping[str, Tensor], empty: nn.Module) -> None:
    """Loading them checks their names and shapes."""
    _require(all(parameter.numel() for parameter in empty.parameters()), "sizes")
    for name, expected in empty.state_dict().items():
        _require(state[name].dtype == expected.dtype and np.isfinite(state[name].numpy()).all(), name)


def check_model(model: Model) -> None:
    classes, scale, forest = model.classes, model.scale, model.forest
    _require(len(set(classes)) == len(classes), "classes")
    if scale:
        _require(len(classes) == 1 and math.isfinite(scale.mean) and math.isfinite(scale.spread), "scale")
    if blend := model.blend:
        _require(all(map(math.isfinite, (blend.network, blend.sparse, blend.trees, blend.prior))), "blend")
        _require(
            len(blend.shares) == (0 if scale else len(classes)) and all(0 < n <= 1 for n in blend.shares), "shares"
        )
    if forest:
        _require(forest.columns.dtype == forest.children.dtype == np.int32, "forest")
        _require(forest.thresholds.dtype.kind == forest.chances.dtype.kind == "f", "forest")


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"wrong {what}")
