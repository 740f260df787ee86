"""The columns of a CSV or Parquet file, a batch of rows at a time. Text is trimmed, and null where it is missing."""

from collections.abc import Generator
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from moapy.core.block import rows_in_a_block
from moapy.core.errors import DataError, shorten
from moapy.formats.tables.layout import Layout
from moapy.formats.tables.numbers import MISSING

_PADDING = ' \t"'

Batches = Generator[list[pa.Array], None, None]


def csv_batches(path: Path, layout: Layout) -> Batches:
    misfits: list[Any] = []

    def on_misfit(row: Any) -> str:
        if not row.text.strip(_PADDING + layout.separator):
            return "skip"
        misfits.append(row)
        return "error"

    keys = [str(column) for column in range(len(layout.names))]
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=max(1 << 20, 200 * len(keys)), skip_rows=layout.lines_above, column_names=keys
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=layout.separator, newlines_in_values=True, invalid_row_handler=on_misfit
    )
    converting = pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(keys, pa.string()))
    try:
        with pyarrow.csv.open_csv(path, reading, parsing, converting) as reader:
            for batch in reader:
                columns = list(map(_trimmed, batch.columns))
                if not _shortest(columns[0]):
                    filled = reduce(pc.or_, (pc.not_equal(column, "") for column in columns))
                    columns = [column.filter(filled) for column in columns]
                yield list(map(_with_nulls, columns))
    except pa.ArrowInvalid as error:
        if misfits:
            row = misfits[0]
            cause = f"the row '{shorten(row.text)}' has {row.actual_columns} values, not {row.expected_columns}"
            raise DataError(path, None, cause) from None
        if "Empty CSV" not in str(error):
            raise DataError(path, None, str(error)) from None


def parquet_names(path: Path) -> tuple[str, ...]:
    """The index that pandas stores is no column of the data."""
    try:
        schema = pyarrow.parquet.read_schema(path)
    except pa.ArrowInvalid:
        raise DataError(path, None, "this is not a whole Parquet file") from None
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    for field in schema:
        if pa.types.is_nested(field.type):
            raise DataError(path, None, f"the column '{shorten(field.name)}' is a {field.type}, not a plain value")
    return tuple(name for name in schema.names if name not in index)


def parquet_batches(path: Path, names: tuple[str, ...]) -> Batches:
    try:
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 16) as file:
            for batch in file.iter_batches(rows_in_a_block(len(names)), columns=list(names), use_threads=False):
                yield list(map(_plain, batch.columns))
    except pa.ArrowException as error:
        raise DataError(path, None, str(error)) from None


def _plain(column: pa.Array) -> pa.Array:
    """Return floats, times in milliseconds, or text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain(column.dictionary_decode())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("ms"), safe=False)
    return _with_nulls(pc.ascii_trim_whitespace(column.cast(pa.string())))


def _trimmed(cells: pa.Array) -> pa.Array:
    """Looking for the lowest byte is cheaper than trimming."""
    lowest = np.frombuffer(cells.buffers()[2] or b"", np.uint8).min(initial=255)
    return pc.ascii_trim(cells, _PADDING) if lowest <= ord(max(_PADDING)) else cells


def _with_nulls(cells: pa.Array) -> pa.Array:
    if _shortest(cells) > max(map(len, MISSING)):
        return cells
    missing = pc.is_in(cells, pa.array(sorted(MISSING)))
    return pc.if_else(missing, None, cells) if missing.true_count else cells


def _shortest(cells: pa.Array) -> int:
    return pc.min(pc.binary_length(cells)).as_py() or 0
