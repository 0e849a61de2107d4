"""Checking that what was read from JSON has the types that its dataclass declares."""

import json
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

Record = TypeVar("Record")
Time = Annotated[float, Field(gt=1e-30, lt=1e30)]  # so that any ratio of two is a number


def well_typed(record: Record) -> Record:
    """Raises ValueError, which names the first field that is wrong."""
    kind: type = type(record)
    try:
        _adapter(kind).validate_json(json.dumps(record, default=vars), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its text"
        raise ValueError(f"{place}: {first['msg']}") from error
    return record


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
