"""A file, plain or compressed, as a moving window of whole lines."""

import codecs
import os
from collections.abc import Generator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from moapy.core.errors import DataError
from moapy.core.workers import made_ahead
from moapy.formats.packed import is_packed, unpacked

CHUNK_BYTES = 1 << 20
MAX_LINE_BYTES = 64 << 20


class Chunks:
    """`text` is `data` as an array. Readers move `position` through it and keep `line` up to date."""

    def __init__(self, path: Path, least_bytes: int = 0) -> None:
        self.path = path
        self._stored = path.open("rb")
        self._piece_bytes = max(least_bytes, CHUNK_BYTES)
        pieces = _pieces(path, self._stored, self._piece_bytes)
        self._pieces = made_ahead(pieces) if is_packed(path) else pieces
        self._stored_bytes_read = 0
        self._unfinished_line = b""
        self.data, self.position, self.line = b"", 0, 1
        self.text = np.frombuffer(self.data, np.uint8)
        self.expected_lines: int | None = None

    def close(self) -> None:
        self._pieces.close()
        self._stored.close()

    def has_more(self) -> bool:
        """Move the window on if it is used up, and say whether anything is left."""
        if self.position < len(self.data):
            return True
        first = self.line == 1
        if not first:
            self._estimate_lines(self.line)
        self.data, self.position = self._next_lines(), 0
        if first:
            self.data = self.data.removeprefix(codecs.BOM_UTF8)
            self._estimate_lines(count_lines(self.data))
        self.text = np.frombuffer(self.data, np.uint8)
        return bool(self.data)

    def take(self) -> bytes:
        """Return the rest of the window, and move past it."""
        rest, self.position = self.data[self.position :], len(self.data)
        self.line += count_lines(rest)
        return rest

    def _next_lines(self) -> bytes:
        pieces, size = [self._unfinished_line], len(self._unfinished_line)
        while chunk := self._read():
            # A return at the very end may be half of a line end.
            end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
            if end and len(chunk) == self._piece_bytes:  # a shorter one is the file's last
                self._unfinished_line = chunk[end:]
                return b"".join([*pieces, memoryview(chunk)[:end]])
            pieces.append(chunk)
            if (size := size + len(chunk)) > MAX_LINE_BYTES:
                raise DataError(self.path, self.line, f"the line is longer than {MAX_LINE_BYTES >> 20} MiB")
        self._unfinished_line = b""
        return b"".join([*pieces, b"" if pieces[-1].endswith(b"\n") else b"\n"]) if size else b""

    def _read(self) -> bytes:
        piece, self._stored_bytes_read = next(self._pieces, (b"", self._stored_bytes_read))
        return piece

    def _estimate_lines(self, lines_read: int) -> None:
        if self._stored_bytes_read:
            self.expected_lines = lines_read * os.fstat(self._stored.fileno()).st_size // self._stored_bytes_read


def count_lines(data: bytes) -> int:
    """Count the line ends, of any system's kind."""
    newlines = data.count(b"\n")
    return newlines + data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else newlines


def _pieces(path: Path, stored: BinaryIO, size: int) -> Generator[tuple[bytes, int], None, None]:
    """Yield each with how far into the stored file it reaches, which is 0 for a pipe."""
    with unpacked(path, stored) as file:
        while piece := file.read(size):
            yield piece, stored.tell() if stored.seekable() else 0
