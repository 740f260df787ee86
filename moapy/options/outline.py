"""The shape of a task string, without knowing its classes: for a task that only MOA can run."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from moapy.options.component import as_one_word
from moapy.options.pasted import Traced
from moapy.options.scanner import NAME, OPTION, Scanner, Span

_INNER_OPTION = re.compile(rf"\s{OPTION.pattern}")


class Setting(NamedTuple):
    """An option with a value. `span` includes the value's parentheses or quotes; `part` has any options inside it."""

    option: str
    value: str
    span: Span
    part: "Outline"


class Outline(NamedTuple):
    """`name` is the class, without its package."""

    name: str
    settings: list[Setting]

    def walk(self) -> Iterator[tuple[str, Setting]]:
        """Yield each setting at any depth, with the name of the class that it belongs to."""
        for setting in self.settings:
            yield self.name, setting
            yield from setting.part.walk()


def outline(text: str) -> Outline:
    return _Outliner(Traced(text, text, range(len(text)))).outline(Span(0, len(text)), depth=0)


def with_values(text: str, values: Mapping[Span, str]) -> str:
    """Return the text with other values for the settings at these spans."""
    for span, value in sorted(values.items(), reverse=True):
        text = text[: span.start] + as_one_word(value) + text[span.end :]
    return text


class _Outliner(Scanner):
    def outline(self, span: Span, depth: int) -> Outline:
        start = self.skip_spaces(*span)
        self.require_shallow(depth, start)
        if self.text.startswith("(", start, span.end):
            return self.outline(self.word(start, span.end)[0], depth + 1)
        if (name := NAME.match(self.text, start, span.end)) is None:
            return Outline("", [])
        return Outline(name[0].rpartition(".")[2], list(self.settings(Span(name.end(), span.end), depth)))

    def settings(self, span: Span, depth: int) -> Iterator[Setting]:
        (position, end), option = span, ""
        while (position := self.skip_spaces(position, end)) < end:
            if word := OPTION.match(self.text, position, end):
                option, position = word[0].lstrip("-"), word.end()
                continue
            inner, after = self.word(position, end)
            has_options = _INNER_OPTION.search(self.text, *inner)
            part = self.outline(inner, depth + 1) if has_options else Outline("", [])
            yield Setting(option, self.text[inner.start : inner.end].strip(), Span(position, after), part)
            option, position = "", after
