"""The columns of a Parquet file, or of a folder of them, a batch of rows at a time. Their types are kept."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from moapy.core.block import rows_in_a_block
from moapy.core.errors import DataError, shorten
from moapy.core.workers import made_ahead
from moapy.formats.arrow import is_date, is_number, text_column
from moapy.formats.tables.numbers import Notation
from moapy.formats.tables.table import Batches, Spelling, Table

_FEWEST_ROWS_A_BATCH = 1000
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class ParquetFile(Table):
    """In a folder, subfolders such as year=2024 give the values of more columns."""

    def __init__(self, path: Path, date_pattern: str) -> None:
        self._parts = _parts_of(path) if path.is_dir() else {path: {}}
        super().__init__(path, list(self._parts))
        self.spelling = Spelling(Notation(), date_pattern, typed=True)
        schemas = [_schema_of(file) for file in self._parts]
        with _naming(path):
            schema = pa.unify_schemas(schemas, promote_options="permissive") if len(schemas) > 1 else schemas[0]
        pandas = schemas[0].pandas_metadata or {}
        self._types = self._partition_types() | {field.name: _plain_type(field.type) for field in schema}
        for column in pandas.get("columns", []):
            if column.get("pandas_type") == "categorical" and column["field_name"] in self._types:
                self._types[column["field_name"]] = pa.string()
        for name, kind in self._types.items():
            if name in pandas.get("index_columns", []):
                self.left_out[name] = "the index that pandas stored"
            elif pa.types.is_nested(kind):
                self.left_out[name] = "its cells are lists or records"
        order = dict.fromkeys([*(column["field_name"] for column in pandas.get("columns", [])), *self._types])
        self.names = tuple(name for name in order if name in self._types and name not in self.left_out)
        if len(set(schema.names)) < len(schema.names):
            self.names = tuple(schema.names)  # for the reader to refuse
        if path.is_dir():
            self.remarks.append(f"{len(self._parts):,} files, in the order of their names")

    def batches(self, as_text: Collection[int]) -> Batches:
        return made_ahead(self._batches())

    def _batches(self) -> Batches:
        rows = max(rows_in_a_block(len(self.names)), min(_FEWEST_ROWS_A_BATCH, 8 * rows_in_a_block(len(self.names))))
        for path, partition in self._parts.items():
            with _naming(path), pyarrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 16) as file:
                stored = [name for name in file.schema_arrow.names if name not in self.left_out]
                for batch in file.iter_batches(rows, columns=stored, use_threads=False):
                    columns = dict(zip(batch.schema.names, batch.columns, strict=True))
                    for name, value in partition.items():
                        if name not in columns and value != _NULL_PARTITION:
                            columns[name] = pa.repeat(text_column([value])[0], len(batch))
                    yield [self._plain(name, columns.get(name), len(batch)) for name in self.names]

    def _plain(self, name: str, cells: pa.Array | None, rows: int) -> pa.Array:
        kind = self._types[name]
        return pa.nulls(rows, kind) if cells is None else cells if cells.type == kind else cells.cast(kind, safe=False)

    def _partition_types(self) -> dict[str, Any]:
        values: dict[str, set[str]] = {}
        for partition in self._parts.values():
            for name, value in partition.items():
                values.setdefault(name, set()).update({value} - {_NULL_PARTITION})
        return {name: _type_of_texts(texts) for name, texts in values.items()}


def _type_of_texts(texts: set[str]) -> Any:
    forms = {r"-?\d{1,18}": pa.int64(), r"\d{4}-\d\d-\d\d": pa.date32(), "(?i)true|false": pa.bool_()}
    return next((kind for form, kind in forms.items() if all(re.fullmatch(form, text) for text in texts)), pa.string())


def _plain_type(kind: Any) -> Any:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind if is_number(kind) or is_date(kind) or pa.types.is_nested(kind) else pa.string()


def _parts_of(folder: Path) -> dict[Path, dict[str, str]]:
    """Return the files, with part-2 before part-10, and for each the values that its folders name."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    files = (file for file in files if not any(part.startswith(("_", ".")) for part in file.parts))
    parts = {
        folder / file: {
            unquote(name): unquote(value)
            for name, _, value in (part.partition("=") for part in file.parent.parts)
            if value
        }
        for file in sorted(files, key=_numbers_by_value)
    }
    if not parts:
        raise DataError(folder, None, "the folder has no Parquet file")
    return parts


def _numbers_by_value(file: Path) -> list[int | str]:
    return [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"(\d+)", file.as_posix()))]


def _schema_of(path: Path) -> Any:
    try:
        with path.open("rb") as file:  # pyarrow's errors do not name the file
            return pyarrow.parquet.read_schema(file)
    except pa.ArrowInvalid:
        raise DataError(path, None, "this is not a whole Parquet file") from None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise DataError(path, None, shorten(str(error), 200)) from None
