"""Compressed files, which are known by the end of their name."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

from moapy.core.errors import DataError, shorten

PACKINGS = {".gz": "gzip", ".zip": "zip", ".bz2": "bzip2", ".xz": "xz", ".zst": "Zstandard"}


def is_packed(path: PurePath) -> bool:
    return path.suffix.lower() in PACKINGS


def plain_name(path: PurePath) -> PurePath:
    """Return the name without the ending of its compression."""
    return PurePath(path.stem if is_packed(path) else path.name)


@contextmanager
def unpacked(path: Path, stored: IO[bytes]) -> Iterator[IO[bytes]]:
    """Give the content of the open file. A fault in its compression, whenever it is met, raises `DataError`."""
    if not is_packed(path):
        yield stored
        return
    faults = (OSError, EOFError, zlib.error, import_module("lzma").LZMAError, import_module("zipfile").BadZipFile)
    try:
        with _opened(path, stored) as file:
            yield file
    except faults as error:
        raise DataError(path, None, f"the file is not a whole {PACKINGS[path.suffix.lower()]} file ({error})") from None


def _opened(path: Path, stored: IO[bytes]) -> Any:
    match path.suffix.lower():
        case ".gz":
            return gzip.GzipFile(fileobj=stored)
        case ".bz2":
            return import_module("bz2").open(stored)
        case ".xz":
            return import_module("lzma").open(stored)
        case ".zst":
            return import_module("pyarrow").CompressedInputStream(stored, "zstd")
    return _only_member(path, import_module("zipfile").ZipFile(stored))


def _only_member(path: Path, archive: Any) -> Any:
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    names = [name for name in names if not PurePosixPath(name).name.startswith(".")]  # macOS adds hidden files
    if len(names) != 1:
        listed = f" ({shorten(', '.join(names))})" if names else ""
        raise DataError(path, None, f"the zip file holds {len(names)} files{listed}: unzip it, and name one")
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # it has a password, or a compression that Python lacks
        raise DataError(path, None, f"the zip file must be unzipped first ({error})") from None
