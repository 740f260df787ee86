"""Choosing the stream for a file that is given by its name alone."""

import os
import re
from contextlib import closing, suppress
from pathlib import Path, PurePath

from moapy.core.errors import USER_ERRORS
from moapy.formats.chunks import Chunks
from moapy.formats.packed import is_packed, plain_name
from moapy.options.kinds import path_of
from moapy.streams.files import ArffFileStream, CsvFileStream, FileStream, ParquetFileStream

STREAMS_BY_SUFFIX: dict[str, type[FileStream]] = {
    ".arff": ArffFileStream,
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".data"), CsvFileStream),
    **dict.fromkeys((".parquet", ".pq"), ParquetFileStream),
}


def names_a_file(text: str, folder: Path) -> bool:
    """Tell a path from the task string of a stream."""
    if os.path.exists(folder / path_of(text)):  # noqa: PTH110 - Path.exists fails on a text too long for a name
        return True
    has_a_data_suffix = is_packed(path := PurePath(text)) or path.suffix.lower() in (*STREAMS_BY_SUFFIX, ".dat")
    return has_a_data_suffix and not re.search(r"\s-\w", text)


def stream_for(file: str) -> FileStream:
    """A folder is Parquet. An ending that does not tell, such as .dat or .zip, is ARFF unless the file is not."""
    path = path_of(file)
    kind = ParquetFileStream if path.is_dir() else STREAMS_BY_SUFFIX.get(plain_name(path).suffix.lower())
    return (kind or (CsvFileStream if _lacks_an_arff_header(path) else ArffFileStream))(file=file)


def _lacks_an_arff_header(path: Path) -> bool:
    if path.is_file():
        with suppress(*USER_ERRORS), closing(Chunks(path)) as chunks:  # the stream will name what is wrong
            return chunks.has_more() and not re.search(rb"(?i)(?<![^\s])@(relation|attribute)\s", chunks.data)
    return False
