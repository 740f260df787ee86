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
def telling_once() -> Iterator[None]:
    """Say no line twice, however often a task opens its files."""
    told = _told.set(_told.get([]))
    try:
        yield
    finally:
        _told.reset(told)


@contextmanager
def held_back() -> Iterator[list[str]]:
    """Give the lines instead of printing them, for a worker to pass on."""
    told, aloud = _told.set([]), _aloud.set(False)
    try:
        yield _told.get()
    finally:
        _told.reset(told)
        _aloud.reset(aloud)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted_list(names: list[str], most: int = _MOST_NAMES) -> str:
    return ", ".join(f"'{shorten(name)}'" for name in names[:most]) + f" and {len(names) - most:,} more" * (
        len(names) > most
    )
