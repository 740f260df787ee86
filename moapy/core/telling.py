"""Telling the user, on standard error, what was worked out for them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from moapy.core.errors import shorten

_MOST_NAMES = 50
_told = ContextVar[list[str]]("told")
_aloud = ContextVar("aloud", default=True)


def tell(line: str) -> None:
    if line not in (told := _told.get([])):
        told.append(line)
        if _aloud.get():
            print(f"moapy: {line}", file=sys.stderr)


@contextmanager
def telling_once(*, aloud: bool = True) -> Iterator[list[str]]:
    """A task may open a file many times. Give the lines that were told, which unless `aloud` are not printed."""
    told = _told.set(_told.get([]))
    printing = _aloud.set(aloud and _aloud.get())
    try:
        yield _told.get()
    finally:
        _told.reset(told)
        _aloud.reset(printing)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted_list(names: list[str], most: int = _MOST_NAMES) -> str:
    return ", ".join(f"'{shorten(name)}'" for name in names[:most]) + f" and {len(names) - most:,} more" * (
        len(names) > most
    )
