"""Writing files so that no failure loses what was there."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from moapy.core.termination import cleaning_up_on_termination

STANDARD_OUTPUT = 1
_MOST_LINKS = 40


def descriptor_named(path: Path) -> int | None:
    """Return the file descriptor of this process that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if match := re.fullmatch(rf"/(?:dev|proc/{os.getpid()}(?:/task/\d+)?)/fd/(\d+)", str(path)):
            return int(match[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_replaceable(path: Path) -> bool:
    """A pipe, a device, and whatever a shell has opened for this process can only be written to."""
    return descriptor_named(path) is None and (path.is_file() or not path.exists())


def open_to_append(path: Path) -> BinaryIO:
    """A descriptor is shared and not opened anew, so that all who write to it keep one position."""
    descriptor = descriptor_named(path)
    return path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file for writing that takes the place of `path` only once it is complete."""
    if is_replaceable(path):
        with draft_of(path) as draft, draft.open("xb") as file:
            yield file
    else:
        with open_to_append(path) as stream:
            yield stream


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Give the name for a new file, which takes the place of `path` at the end unless there is an error."""
    target, mark = path.resolve(), os.urandom(4).hex()
    draft = target.with_name(f".moapy-{mark}.part")
    with cleaning_up_on_termination():
        try:
            yield draft
            with suppress(OSError):  # there may be no old file, and some file systems have no modes
                shutil.copymode(target, draft)
        except BaseException as error:
            draft.unlink(missing_ok=True)
            if isinstance(error, OSError) and error.filename in (None, str(draft)):
                error.filename = str(path)
            raise
        try:
            if draft.exists():
                draft.replace(target)
        except OSError as error:  # as on Windows, while another program has the old file open
            with suppress(OSError):
                draft = draft.rename(target.with_name(f"new-{mark}-{target.name}"))
            cause = f"{error.strerror or error}. The new file is kept as {draft}"
            raise OSError(error.errno, cause, str(path)) from None
