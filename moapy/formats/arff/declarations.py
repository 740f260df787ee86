"""The header of an ARFF file: its relation and attributes."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from moapy.core.errors import DataError, shorten
from moapy.core.header import MAX_ATTRIBUTES, MAX_LABELS, Attribute, Kind
from moapy.formats.arff.tokens import CLOSE, COMMA, ESCAPED, LINE_END, OPEN, UNCLOSED, WORD, next_token, token_text
from moapy.formats.chunks import Chunks
from moapy.formats.dates import DatePattern

_KINDS: dict[str, Kind] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "string",
    "date": "date",
}
_DEFAULT_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_KEEL_KEYWORDS = ("@input", "@inputs", "@output", "@outputs")
_LONGEST_TITLE = 20
_MOST_TOKENS = 4 * MAX_LABELS
_TOO_MANY_LABELS = f"an attribute can have {MAX_LABELS:,} labels, and this has more"


class _Token(NamedTuple):
    kind: int
    text: str
    spaced: bool
    """Whether a blank stands before it."""


def read_declarations(chunks: Chunks) -> tuple[str, tuple[Attribute, ...]]:
    """Read to the end of the `@data` line, and return the relation's name and its attributes."""
    return _HeaderReader(chunks).read()


class _HeaderReader:
    def __init__(self, chunks: Chunks) -> None:
        self.chunks, self.line = chunks, 0

    def read(self) -> tuple[str, tuple[Attribute, ...]]:
        relation = ""
        attributes: dict[str, Attribute] = {}
        tokens = self.first_declaration()
        while (keyword := tokens[0].text.lower()) != "@data":
            if keyword == "@relation":
                relation = _joined(tokens[1:])
            elif keyword == "@attribute":
                attribute = self.attribute(tokens[1:])
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise self.error(f"the attribute '{shorten(attribute.name)}' is declared twice")
                if len(attributes) > MAX_ATTRIBUTES:
                    raise self.error(f"a file can have {MAX_ATTRIBUTES:,} attributes, and this has more")
            elif keyword not in _KEEL_KEYWORDS:
                raise self.error(f"expected @attribute or @data, found '{shorten(_joined(tokens))}'")
            if not (tokens := self.next_line()):
                raise self.error("the file ends with no @data line")
        if not attributes:
            raise self.error("no attribute is declared before @data")
        if len(tokens) > 1:
            raise self.error("the rows must begin on the line after @data")
        return relation, tuple(attributes.values())

    def first_declaration(self) -> list[_Token]:
        """Return the first line of the header, past any title above it."""
        first = tokens = self.next_line()
        if not first:
            raise DataError(self.chunks.path, None, "the file is empty")
        first_line = self.line
        if first[0].text.lower() == "@attribute":
            return first
        for _ in range(_LONGEST_TITLE):
            if tokens and tokens[0].text.lower() == "@relation":
                return tokens
            tokens = self.next_line()
        text = _joined(first)
        if text.startswith("<"):
            kind = "an HTML or XML page"
        elif "\0" in text:
            kind = "binary or UTF-16"
        else:
            kind = "CSV" if any(mark in text for mark in ",;") else "something else"
        raise DataError(
            self.chunks.path, first_line, f"expected @relation, found '{shorten(text, 40)}': this is {kind}, not ARFF"
        )

    def attribute(self, tokens: list[_Token]) -> Attribute:
        if attribute := self.typed_attribute(tokens):
            return attribute
        line, following = self.line, self.next_line()
        has_the_type = following and (following[0].kind == OPEN or following[0].text.lower() in _KINDS)
        if has_the_type and (attribute := self.typed_attribute(tokens + following)):
            return attribute
        self.line = line
        if len(tokens) < 2:
            raise self.error("@attribute needs a name and a type")
        known = ", ".join(_KINDS)
        raise self.error(
            f"the type '{shorten(tokens[1].text)}' of '{shorten(tokens[0].text)}' is none of {known} or {{labels}}"
        )

    def typed_attribute(self, tokens: list[_Token]) -> Attribute | None:
        # A name has one word, unless its quotes were left out.
        for length in range(1, len(tokens)):
            token, rest = tokens[length], tokens[length + 1 :]
            kind = _KINDS.get(token.text.lower().partition("[")[0])
            if token.kind == OPEN:
                return Attribute(_joined(tokens[:length]), "nominal", self.labels(rest))
            if kind and not (rest and (rest[0].kind == OPEN or rest[0].text.lower() in _KINDS)):
                return Attribute(
                    _joined(tokens[:length]), kind, date_pattern=self.date_pattern(rest) if kind == "date" else ""
                )
        return None

    def date_pattern(self, tokens: list[_Token]) -> str:
        pattern = _joined(tokens) or _DEFAULT_DATE_PATTERN
        try:
            DatePattern(pattern)
        except ValueError as error:
            raise self.error(f"cannot read dates as '{shorten(pattern)}': {error}") from None
        return pattern

    def labels(self, tokens: list[_Token]) -> tuple[str, ...]:
        opening_line, lines, count = self.line, [tokens], len(tokens)
        while not any(token.kind == CLOSE for token in lines[-1]):
            lines.append(self.next_line())
            if (count := count + len(lines[-1])) > _MOST_TOKENS:
                raise self.error(_TOO_MANY_LABELS)
            if not lines[-1] or lines[-1][0].text.lower() in ("@attribute", "@data"):
                raise DataError(self.chunks.path, opening_line, "the list of labels is never closed")
        closing = next(i for i, token in enumerate(lines[-1]) if token.kind == CLOSE)
        if any(token.kind != COMMA for token in lines[-1][closing + 1 :]):
            raise self.error(f"'{shorten(_joined(lines[-1][closing + 1 :]))}' stands after the list of labels")
        del lines[-1][closing:]
        # Where commas part the labels, words with none between them are one label.
        commas = any(token.kind == COMMA for line in lines for token in line)
        labels: list[str] = []
        for line in lines:
            for kind, group in groupby(line, lambda token: token.kind):
                if kind == WORD and commas:
                    labels.append(_joined(list(group)))
                elif kind <= ESCAPED:
                    labels += [token.text for token in group]
                elif kind != COMMA:
                    raise self.error("a label with a brace or a quote in it must be quoted")
        if len(labels) > MAX_LABELS:
            raise self.error(_TOO_MANY_LABELS)
        if len(set(labels)) < len(labels):
            raise self.error(f"the label '{shorten(Counter(labels).most_common(1)[0][0])}' is declared twice")
        return tuple(labels)

    def next_line(self) -> list[_Token]:
        """Return the tokens of the next line that has any, or none at the end of the file."""
        chunks, tokens = self.chunks, list[_Token]()
        while not tokens and chunks.has_more():
            self.line, kind = chunks.line, WORD
            while kind != LINE_END:
                previous = chunks.position
                kind, start, end, chunks.position = next_token(chunks.text, previous)
                tokens.append(_Token(kind, token_text(chunks.data[start:end], kind), chunks.data[previous] in b" \t"))
                if len(tokens) > _MOST_TOKENS:
                    raise self.error(_TOO_MANY_LABELS)
            tokens.pop()
            chunks.line += 1
        if tokens and tokens[-1].kind == UNCLOSED and tokens[0].text.lower() == "@attribute":
            raise self.error("a quote is never closed")
        return tokens

    def error(self, cause: str) -> DataError:
        return DataError(self.chunks.path, self.line, cause)


def _joined(tokens: list[_Token]) -> str:
    return "".join(" " * (i > 0 and token.spaced) + token.text for i, token in enumerate(tokens))
