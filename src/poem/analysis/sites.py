"""A location in one of a program's files, as bytes. They keep their hash, and many are joined or stored at once."""

import hashlib
import os
from collections.abc import Callable
from struct import Struct
from typing import TypeAlias

import numpy as np

from poem.program.statements import Location

PackedSite: TypeAlias = bytes
TAG_BYTES = 8
SITE = np.dtype([("tag", "<u8"), ("location", "<u4", 3)])
_PACK = Struct(f"<{TAG_BYTES}s3I").pack


def file_tag(path: str) -> bytes:
    """It starts each of the file's sites. Unlike a file's number, it holds in any program, and so in the cache."""
    return hashlib.sha256(os.fsencode(path)).digest()[:TAG_BYTES]


def site_packer(path: str) -> Callable[[Location], PackedSite]:
    tag = file_tag(path)
    return lambda location: _PACK(tag, *location)
