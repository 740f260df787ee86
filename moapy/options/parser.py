"""MOA's task grammar: a class name, then options, whose values may be components in turn."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from moapy.core.errors import shorten
from moapy.options.component import Component
from moapy.options.errors import TaskError, nearest
from moapy.options.kinds import Choice, File, Flag, ListOf, Option, Part
from moapy.options.pasted import Traced, task_text
from moapy.options.registry import components, find
from moapy.options.scanner import NAME, OPTION, Scanner, Span

C = TypeVar("C", bound=Component)
_PREFIX = re.compile(r"\w+:")


def parse(pasted: str, role: type[C] = Component) -> C:  # type: ignore[assignment]
    """Return the task, learner, stream or other component that the text spells. `str()` turns it back."""
    text = task_text(pasted)
    return _Parser(text).component(Span(0, len(text.text)), role, depth=0)


def parse_value(text: str, option: Option[Any]) -> Any:
    """Return the option's value that the text spells, with no quotes or parentheses around it."""
    return _Parser(Traced(text, text, range(len(text)))).value(option, Span(0, len(text)), depth=0)


class _Parser(Scanner):
    def component(self, span: Span, role: type[C], depth: int) -> C:
        start = self.skip_spaces(*span)
        self.require_shallow(depth, start)
        if self.text.startswith("(", start, span.end):
            inner, after = self.word(start, span.end)
            if self.skip_spaces(after, span.end) == span.end:
                return self.component(inner, role, depth + 1)
        if _PREFIX.match(self.text, start, span.end):
            for kind in components(role):
                if kind.prefix and self.text.startswith(kind.prefix, start):
                    first = kind.options[0]
                    return kind(**{first.keyword: self.value(first, Span(start + len(kind.prefix), span.end), depth)})
        name = NAME.match(self.text, start, span.end)
        if name is None or name[0].startswith("-"):
            raise self.error(f"the name of {role.described_role()} is missing", start, start + 1)
        with self.pointing_at(*name.span()):
            declared = find(name[0], role)
        values = dict(self.settings(declared, Span(name.end(), span.end), depth))
        with self.pointing_at(*name.span()):
            return declared(**values)

    def settings(self, declared: type[Component], span: Span, depth: int) -> Iterator[tuple[str, Any]]:
        position, end = span
        while (position := self.skip_spaces(position, end)) < end:
            word = OPTION.match(self.text, position, end)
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
                if position == end or (OPTION.match(self.text, position, end) and isinstance(option, File | Part)):
                    raise self.error(f"{word[0]} ({option.name}) needs a value: {option.allowed}", *word.span())
                spaced = isinstance(option, File | Choice) or (
                    isinstance(option, Part) and _PREFIX.match(self.text, position)
                )
                value, position = self.words(position, end) if spaced else self.word(position, end)
                yield option.keyword, self.value(option, value, depth)

    def value(self, option: Option[Any], span: Span, depth: int) -> Any:
        if isinstance(option, Part):
            return self.component(span, option.role, depth + 1)
        if isinstance(option, ListOf):
            return tuple(self.value(option.item, item, depth) for item in self.items(span))
        with self.pointing_at(*span):
            return option.checked(self.text[span.start : span.end].strip())

    def items(self, span: Span) -> Iterator[Span]:
        start = position = self.skip_spaces(*span)
        while start < span.end:
            if position == span.end or self.text[position] == ",":
                yield Span(start, position)
                start = position + 1
            elif self.text[position] == "(":
                position = self.closing_parenthesis(position, span.end)
            position += 1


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
