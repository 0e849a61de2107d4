"""Reading Parquet, whose values may be of any Arrow type and may unpack to any size."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import pyarrow
import pyarrow.compute
from pyarrow import types
from pyarrow.parquet import ParquetFile

from poem.support.errors import PoemError
from poem.support.unpacking import Limit

_BATCH_ROWS = 1 << 16
_NO_PYTHON_VALUE = (pyarrow.ArrowException, ValueError, OverflowError, KeyError)


def read_parquet(stream: BinaryIO, limit: Limit) -> tuple[list[str], list[dict[str, Any]]]:
    """Its columns and its rows."""
    try:
        metadata = pyarrow.parquet.read_metadata(stream)
        _check_counts(metadata, limit)
        batches, size = [], 0
        for batch in _batches(stream, metadata, limit):
            size += sum(map(_unpacked_size, batch.columns))
            limit.check(size=size)
            batches.append(batch)
        names = metadata.schema.to_arrow_schema().names
        rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
        return names, [dict(zip(names, row, strict=True)) for row in rows]
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise PoemError(f"{limit.path}: not a Parquet file, or a damaged one") from error


def _chunks(group: Any) -> list[Any]:
    return [group.column(index) for index in range(group.num_columns)]


def _check_counts(metadata: Any, limit: Limit) -> None:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limit.check(rows=sum(abs(group.num_rows) for group in groups), columns=metadata.num_columns)
    size = values = 0
    for group in groups:
        for column, chunk in zip(metadata.schema, _chunks(group), strict=True):
            size += max(chunk.total_uncompressed_size, chunk.num_values * column.length, 0)
            values += abs(chunk.num_values)
    limit.check(size=size, values=values)


def _batches(stream: BinaryIO, metadata: Any, limit: Limit) -> Iterator[Any]:
    """Repeated text stays in its dictionary. Text that is stored by its prefixes cannot, and comes in small parts."""
    for index in range(metadata.num_row_groups):
        chunks = _chunks(metadata.row_group(index))
        deltas = [part for part in chunks if {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"} & set(part.encodings)]
        texts = [part.path_in_schema for part in chunks if part.physical_type == "BYTE_ARRAY" and part not in deltas]
        longest_row = sum(chunk.total_uncompressed_size for chunk in deltas)
        rows = min(limit.size // max(longest_row, 1), _BATCH_ROWS)
        file = ParquetFile(stream, metadata=metadata, read_dictionary=texts)
        yield from file.iter_batches(max(rows, 1), [index], use_threads=False)


def _unpacked_size(array: Any) -> int:
    kind = array.type
    if isinstance(array, pyarrow.ExtensionArray):
        return _unpacked_size(array.storage)
    if types.is_struct(kind):
        return sum(map(_unpacked_size, array.flatten()))
    if types.is_nested(kind):
        return _unpacked_size(array.values)
    if types.is_dictionary(kind) and not types.is_primitive(kind.value_type):
        lengths = pyarrow.compute.binary_length(array.dictionary)
        return int(pyarrow.compute.sum(lengths.take(array.indices), min_count=0).as_py())
    return int(array.nbytes)


def _values(array: Any) -> list[Any]:
    """Times become text, as Python has no type for the nanoseconds that pandas writes."""
    with suppress(*_NO_PYTHON_VALUE):
        return list((array.cast("string") if types.is_temporal(array.type) else array).to_pylist())
    return list(map(_value, array))


def _value(scalar: Any) -> Any:
    if not scalar.is_valid:
        return None
    if isinstance(scalar, pyarrow.ExtensionScalar | pyarrow.DictionaryScalar):
        return _value(scalar.value)
    if types.is_struct(scalar.type):
        return {field.name: _value(scalar[index]) for index, field in enumerate(scalar.type)}
    if types.is_nested(scalar.type):
        return list(map(_value, scalar.values))
    if types.is_temporal(scalar.type):
        with suppress(*_NO_PYTHON_VALUE):
            return scalar.cast("string").as_py()
        return scalar.value  # as in a time zone that this machine does not know
    return scalar.as_py()
