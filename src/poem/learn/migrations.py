"""Model files of earlier versions, brought to the current one. See docs/formats.md."""

import re
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

Json = Mapping[str, Any]  # a header as it was read, before its checks
_OF_ONE_CHANNEL = re.compile(r"(.+\.messages)\.(\d+)(?:\.(\d+))?\.(weight|bias)")
_OF_OWN_ROUNDS = re.compile(r"^(?:views|readers)\.(\d+)\.(layers|describe|costs)\.")


def migrated(tensors: dict[str, Tensor], header: Json) -> tuple[dict[str, Tensor], Json]:
    if header["format"] < 3:
        tensors = _with_stacked_channels(tensors)
    if header["format"] < 4:
        tensors = {_OF_OWN_ROUNDS.sub(_on_the_backbone, name): tensor for name, tensor in tensors.items()}
        header = {**header, "kind": _kind_of(header)}
    return tensors, {"relations": "paper", **header}


def _with_stacked_channels(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Before version 3, each layer of each channel's MLP had tensors of its own."""
    matches = [match for name in tensors if (match := _OF_ONE_CHANNEL.fullmatch(name))]
    stacks: dict[str, dict[str, list[Tensor]]] = {}
    for match in sorted(matches, key=lambda match: (int(match[2]), int(match[3] or 0))):
        stacks.setdefault(f"{match[1]}.{match[4]}", {}).setdefault(match[2], []).append(tensors[match[0]])
    stacked = {name: torch.stack(list(map(torch.stack, channels.values()))) for name, channels in stacks.items()}
    return {name: tensor for name, tensor in tensors.items() if not _OF_ONE_CHANNEL.fullmatch(name)} | stacked


def _on_the_backbone(match: re.Match[str]) -> str:
    """Before version 4, scanners and models of loops kept their rounds together with parts of their heads."""
    number, part = match.groups()
    return f"encoders.{number}.layers." if part == "layers" else f"{part}.{number}."


def _kind_of(header: Json) -> str:
    if "measured_on" in header["training"]:
        return "loops"
    return "scanner" if "weaknesses" in header else "classifier"
