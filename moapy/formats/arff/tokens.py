"""The one tokenizer of ARFF headers and rows, and the quoting that it undoes."""

import re

import numpy as np

from moapy.core.arrays import Bytes
from moapy.core.bits import signed
from moapy.core.compiled import kernel
from moapy.formats.text import decode

WORD, QUOTED, ESCAPED, COMMA, OPEN, CLOSE, LINE_END, UNCLOSED, _BLANK, _COMMENT = range(10)
"""The first three are values. ESCAPED is a quoted one with a backslash in it."""

_STARTS = np.full(256, WORD, np.uint8)
for _kind, _characters in {
    QUOTED: b"'\"",
    COMMA: b",",
    OPEN: b"{",
    CLOSE: b"}",
    LINE_END: b"\r\n",
    _BLANK: b" \t\v\f\x1a",
    _COMMENT: b"%",
}.items():
    _STARTS[list(_characters)] = _kind
_BACKSLASH, _RETURN, _NEWLINE = b"\\\r\n"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"} | {control: f"\\{letter}" for letter, control in _CONTROLS.items()})


@kernel
def skip_blanks(text: Bytes, position: int) -> int:
    while _STARTS[text[position]] == _BLANK:
        position += 1
    return position


@kernel
def ends_word(character: int) -> bool:
    return _STARTS[character] > QUOTED


@kernel
def next_token(text: Bytes, position: int) -> tuple[int, int, int, int]:
    """Return a token's kind, start and end (inside any quotes), and where the next begins.

    The text must end with a line end, which stops every scan.
    """
    start = end = skip_blanks(text, position)
    kind = signed(_STARTS[text[start]])
    if kind == WORD:
        while not ends_word(text[end]):
            end += 1
        return WORD, start, end, end
    if kind == QUOTED:
        end += 1
        while text[end] != text[start]:
            if text[end] == _BACKSLASH:
                kind = ESCAPED
                end += 1
            if _STARTS[text[end]] == LINE_END:
                return UNCLOSED, start, end, end
            end += 1
        return kind, start + 1, end, end + 1
    if kind == _COMMENT or kind == LINE_END:  # noqa: SIM109 - Numba compiles `in` slowly
        while _STARTS[text[end]] != LINE_END:
            end += 1
        both = text[end] == _RETURN and end + 1 < len(text) and text[end + 1] == _NEWLINE
        return LINE_END, start, start, end + 1 + both
    return kind, start, start + 1, start + 1


def token_text(data: bytes, kind: int) -> str:
    text = decode(data)
    return re.sub(r"\\([nrt\\'\"%])", lambda m: _CONTROLS.get(m[1], m[1]), text) if kind == ESCAPED else text


def quoted(text: str) -> str:
    """Return the text as one token."""
    return text if re.fullmatch(r"""[^\s\0-\x1f,{}%'"\\?]+""", text) else f"'{text.translate(_ESCAPES)}'"
