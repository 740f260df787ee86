"""MOA's task grammar: a class name, then options, whose values may be components in turn."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from moapy.core.errors import shorten
from moapy.options.component import Component
from moapy.options.errors import TaskError, nearest
from moapy.options.kinds import Choice, File, Flag, ListOf, Option, Part
from moapy.options.pasted import Traced, task_text
from moapy.options.registry import components, find

C = TypeVar("C", bound=Component)
MAX_NESTING = 50
_OPTION = re.compile(r"--?[^\W\d]\w*(?=[\s(]|$)")
_PREFIX = re.compile(r"\w+:")
_NAME = re.compile(r"[^\s()]+")


class _Span(NamedTuple):
    start: int
    end: int


def parse(pasted: str, role: type[C] = Component) -> C:  # type: ignore[assignment]
    """Return the task, learner, stream or other component that the text spells. `str()` turns it back."""
    text = task_text(pasted)
    return _Parser(text).component(_Span(0, len(text.text)), role, depth=0)


def parse_value(text: str, option: Option[Any]) -> Any:
    """Return the option's value that the text spells, with no quotes or parentheses around it."""
    return _Parser(Traced(text, text, range(len(text)))).value(option, _Span(0, len(text)), depth=0)


class _Parser:
    def __init__(self, source: Traced) -> None:
        self.source, self.text = source, source.text

    def component(self, span: _Span, role: type[C], depth: int) -> C:
        start = self.skip_spaces(*span)
        if depth > MAX_NESTING:
            raise self.error(f"the task is nested more than {MAX_NESTING} deep", start, start + 1)
        if self.text.startswith("(", start, span.end):
            inner, after = self.word(start, span.end)
            if self.skip_spaces(after, span.end) == span.end:
                return self.component(inner, role, depth + 1)
        if _PREFIX.match(self.text, start, span.end):
            for kind in components(role):
                if kind.prefix and self.text.startswith(kind.prefix, start):
                    first = kind.options[0]
                    return kind(**{first.keyword: self.value(first, _Span(start + len(kind.prefix), span.end), depth)})
        name = _NAME.match(self.text, start, span.end)
        if name is None or name[0].startswith("-"):
            raise self.error(f"the name of {role.described_role()} is missing", start, start + 1)
        with self.pointing_at(*name.span()):
            declared = find(name[0], role)
        values = dict(self.settings(declared, _Span(name.end(), span.end), depth))
        with self.pointing_at(*name.span()):
            return declared(**values)

    def settings(self, declared: type[Component], span: _Span, depth: int) -> Iterator[tuple[str, Any]]:
        position, end = span
        while (position := self.skip_spaces(position, end)) < end:
            word = _OPTION.match(self.text, position, end)
            if word is None:
                after = self.word(position, end)[1]
                cause = f"expected an option of {declared.short_name()}, found '{shorten(self.text[position:after])}'"
                raise self.error(cause, position, after)
            with self.pointing_at(*word.span()):
                options = _options_named(word[0].lstrip("-"), declared)
            position = self.skip_spaces(word.end(), end)
            for option in options:
                if isinstance(option, Flag):
                    yield option.keyword, True
                    continue
                if position == end or (_OPTION.match(self.text, position, end) and isinstance(option, File | Part)):
                    raise self.error(f"{word[0]} ({option.name}) needs a value: {option.allowed}", *word.span())
                spaced = isinstance(option, File | Choice) or (
                    isinstance(option, Part) and _PREFIX.match(self.text, position)
                )
                value, position = self.words(position, end) if spaced else self.word(position, end)
                yield option.keyword, self.value(option, value, depth)

    def value(self, option: Option[Any], span: _Span, depth: int) -> Any:
        if isinstance(option, Part):
            return self.component(span, option.role, depth + 1)
        if isinstance(option, ListOf):
            return tuple(self.value(option.item, item, depth) for item in self.items(span))
        with self.pointing_at(*span):
            return option.checked(self.text[span.start : span.end].strip())

    def word(self, start: int, end: int) -> tuple[_Span, int]:
        """Return the value at `start` without its quotes or parentheses, and where the next may begin."""
        first = self.text[start]
        if first in "'\"":
            closing = self.text.find(first, start + 1, end)
            if closing < 0:
                raise self.error("this quote is never closed", start, start + 1)
            return _Span(start + 1, closing), closing + 1
        if first == "(":
            closing = self.closing_parenthesis(start, end)
            return _Span(start + 1, closing), closing + 1
        if first == ")":
            raise self.error("this parenthesis closes nothing", start, start + 1)
        position = start
        while position < end and not self.text[position].isspace() and self.text[position] != ")":
            position = (self.closing_parenthesis(position, end) if self.text[position] == "(" else position) + 1
        return _Span(start, position), position

    def words(self, start: int, end: int) -> tuple[_Span, int]:
        """Return a value that runs to the next option: a shell has often taken the quotes off its spaces."""
        span, after = self.word(start, end)
        while self.text[start] not in "('\"" and (following := self.skip_spaces(after, end)) < end:
            if self.text[following] == ")" or _OPTION.match(self.text, following, end):
                break
            after = self.word(following, end)[1]
            span = _Span(start, after)
        return span, after

    def items(self, span: _Span) -> Iterator[_Span]:
        start = position = self.skip_spaces(*span)
        while start < span.end:
            if position == span.end or self.text[position] == ",":
                yield _Span(start, position)
                start = position + 1
            elif self.text[position] == "(":
                position = self.closing_parenthesis(position, span.end)
            position += 1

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


def _options_named(word: str, declared: type[Component]) -> list[Option[Any]]:
    """Return the option with this letter or name, or the flags that a cluster such as `-opr` stands for."""
    known = {key: option for option in declared.options for key in (option.keyword, option.name, option.letter)}
    if word in known:
        return [known[word]]
    if all(isinstance(known.get(letter), Flag) for letter in word):
        return [known[letter] for letter in word]
    if guess := nearest(word, known):
        advice = f"Did you mean -{known[guess].letter} ({known[guess].name})?"
    elif declared.options:
        advice = "It has " + " ".join(f"-{option.letter}" for option in declared.options if option.canonical) + "."
    else:
        advice = "It takes none."
    if not guess and any(isinstance(option, Part) for option in declared.options):
        advice += " A part with options of its own goes in parentheses."
    raise TaskError(f"{declared.short_name()} has no option -{shorten(word)}. {advice}")
