"""The words of a task string: names, options, and values in parentheses or quotes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from moapy.options.errors import TaskError
from moapy.options.pasted import Traced

MAX_NESTING = 50
OPTION = re.compile(r"--?[^\W\d]\w*(?=[\s(]|$)")
NAME = re.compile(r"[^\s()]+")


class Span(NamedTuple):
    start: int
    end: int


class Scanner:
    def __init__(self, source: Traced) -> None:
        self.source, self.text = source, source.text

    def require_shallow(self, depth: int, start: int) -> None:
        if depth > MAX_NESTING:
            raise self.error(f"the task is nested more than {MAX_NESTING} deep", start, start + 1)

    def word(self, start: int, end: int) -> tuple[Span, int]:
        """Return the value at `start` without its quotes or parentheses, and where the next may begin."""
        first = self.text[start]
        if first in "'\"":
            closing = self.text.find(first, start + 1, end)
            if closing < 0:
                raise self.error("this quote is never closed", start, start + 1)
            return Span(start + 1, closing), closing + 1
        if first == "(":
            closing = self.closing_parenthesis(start, end)
            return Span(start + 1, closing), closing + 1
        if first == ")":
            raise self.error("this parenthesis closes nothing", start, start + 1)
        position = start
        while position < end and not self.text[position].isspace() and self.text[position] != ")":
            position = (self.closing_parenthesis(position, end) if self.text[position] == "(" else position) + 1
        return Span(start, position), position

    def words(self, start: int, end: int) -> tuple[Span, int]:
        """Return a value that runs to the next option: a shell has often taken the quotes off its spaces."""
        span, after = self.word(start, end)
        while self.text[start] not in "('\"" and (following := self.skip_spaces(after, end)) < end:
            if self.text[following] == ")" or OPTION.match(self.text, following, end):
                break
            after = self.word(following, end)[1]
            span = Span(start, after)
        return span, after

    def closing_parenthesis(self, start: int, end: int) -> int:
        depth = 0
        for mark in re.compile(r"""[()]|(?<=\s)(["'])[^"']*\1(?=[\s)])""").finditer(self.text, start, end):
            depth += (mark[0] == "(") - (mark[0] == ")")
            if depth == 0:
                return mark.start()
        raise self.error("this parenthesis is never closed", start, start + 1)

    def skip_spaces(self, position: int, end: int) -> int:
        while position < end and self.text[position].isspace():
            position += 1
        return position

    def error(self, cause: str, start: int, end: int) -> TaskError:
        return self.source.locate(TaskError(cause), start, end)

    @contextmanager
    def pointing_at(self, start: int, end: int) -> Iterator[None]:
        try:
            yield
        except TaskError as error:
            raise self.source.locate(error, start, end) from None
