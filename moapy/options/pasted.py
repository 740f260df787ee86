"""From text as people paste it to the task that it holds. Nothing here is ever given to a shell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from moapy.options.errors import TaskError

MAX_TASK_LENGTH = 100_000

_WORD = r"""(?:"[^"]*"|'[^']*'|[^\s"'])+"""
_LAUNCHERS = (
    re.compile(r"\bmoa[./]DoTask\b['\"]?(?=\s|$)"),
    re.compile(rf"(?<=\s)-jar\s+{_WORD}"),
    re.compile(r"\bmoapy(?:\.exe)?\s+(?:run|check|verify|gui)\b(?:\s+--[\w-]+[= ]\S+)*"),
)
_JAVA_MEMORY = re.compile(r"""(?<![^\s"'])-X(?:mx|ms|ss)\d+[kmgtKMGT]?(?![^\s"'])""")
_COMMAND_END = re.compile(r"(?<=\s)(?:[12&]?>|[<|&#])|(?<=[\"'\d)])[>|]|;(?=\s|$)")


@dataclass(frozen=True)
class Traced:
    """Edited text that knows where each of its characters stood in the original."""

    original: str
    text: str
    origins: Sequence[int]

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.original, self.text[part], self.origins[part])

    def sub(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> "Traced":
        """Replace each match by text that is no longer than it."""
        pieces: list[str] = []
        origins: list[int] = []
        position = 0
        for match in re.finditer(pattern, self.text):
            new = replacement(match) if callable(replacement) else replacement
            pieces += self.text[position : match.start()], new
            origins += self.origins[position : match.start() + len(new)]
            position = match.end()
        return Traced(self.original, "".join(pieces) + self.text[position:], [*origins, *self.origins[position:]])

    def locate(self, error: TaskError, start: int, end: int) -> TaskError:
        """Make the error point at `text[start:end]`, unless it already points somewhere."""
        if error.span is None:
            origins = self.origins[start:end] or self.origins[-1:] or [0]
            error.text, error.span = self.original, (origins[0], origins[-1] + 1)
        return error


def java_memory_options(pasted: str) -> list[str]:
    """Return the options, such as -Xmx4g, of the Java command that the task stands in."""
    task = task_text(pasted)
    command = _undo_typography(Traced(pasted, pasted, range(len(pasted)))[: next(iter(task.origins), 0)])
    return _JAVA_MEMORY.findall(command.text)


def task_text(pasted: str) -> Traced:
    """Return the task alone, as MOA's own parser would receive it."""
    if len(pasted) > MAX_TASK_LENGTH:
        raise TaskError(f"the task is longer than {MAX_TASK_LENGTH:,} characters")
    text = _undo_typography(Traced(pasted, pasted, range(len(pasted))))
    text = text.sub(r"(?:\\|(?<=\s)[\^`])[ \t]*\r?\n(?:> )?", " ").sub(r"[\t\r\n]", " ")
    launch = next((matches for launcher in _LAUNCHERS if (matches := list(launcher.finditer(text.text)))), None)
    if launch and len(launch) > 1:
        raise text.locate(TaskError("this is a second command: give one task at a time"), *launch[1].span())
    text = text[launch[0].end() :] if launch else text.sub(r"^\s*[$>%] ", "")
    if re.match(r'\s*\\"', text.text):  # the command stood inside another's quotes
        text = text.sub(r'\\"', '"')
    if re.search(r"\s\\\(", text.text):  # elsewhere a backslash before a parenthesis is part of a Windows path
        text = text.sub(r"\\[() ]", lambda match: match[0][1])
    return _first_command(text, unquote=bool(launch) or text.text.lstrip().startswith(("'", '"')))


def _undo_typography(text: Traced) -> Traced:
    text = text.sub("[\u200b\u2060\ufeff\u00ad]", "").sub("[\u00a0\u2009\u202f]", " ").sub("[“”„]", '"')
    return text.sub(r"(?<!\w)[‘’]|[‘’](?!\w)", "'").sub(r"(?<![^\s)\"'])[‐‑–—−](?=[\w.])|(?<=\d[eE])[–−]", "-")


def _first_command(text: Traced, *, unquote: bool) -> Traced:
    """Cut the text where a shell would end the command, and drop the quotes that a shell would."""
    source, kept = text.text, list[int]()
    quote, shells_own, depth = "", False, 0
    last_double_quote = source.rfind('"')
    for position, character in enumerate(source):
        before = source[position - 1 : position]
        if not quote and not depth and _COMMAND_END.match(source, position):
            break
        if shells_own and before == "\\" and character == quote == '"' and position < last_double_quote:
            kept[-1] = position
        elif character == quote:
            kept += [] if shells_own else [position]
            quote = ""
        elif not quote and (character == '"' or (character == "'" and before in " '\"")):  # not an apostrophe
            quote, shells_own = character, unquote and not depth
            kept += [] if shells_own else [position]
        else:
            depth += 0 if quote else (character == "(") - (character == ")" and depth > 0)
            kept.append(position)
    return Traced(text.original, "".join(source[i] for i in kept), [text.origins[i] for i in kept])
