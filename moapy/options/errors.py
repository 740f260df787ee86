"""Errors in a task."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from moapy.core.errors import MoapyError

_CONTEXT = 50


class TaskError(MoapyError):
    """A task that cannot run as written. If it came as text, `span` is where in `text` the fault is."""

    text = ""
    span: tuple[int, int] | None = None
    choices: Sequence[str] = ()
    """The words that could stand there."""

    def pointer(self) -> str:
        """Return the line at fault with carets under the word, or nothing."""
        if self.span is None:
            return ""
        start, end = self.span
        before = self.text[:start].rpartition("\n")[2]
        word, newline, _ = self.text[start:end][: 2 * _CONTEXT].partition("\n")
        after = "" if newline else self.text[start + len(word) :].partition("\n")[0]
        before = "..." + before[-_CONTEXT:] if len(before) > _CONTEXT else before
        after = after[:_CONTEXT] + "..." if len(after) > _CONTEXT else after
        line = "".join(c if c.isprintable() else " " for c in before + word + after)
        return f"  {line}\n  {' ' * len(before)}{'^' * max(len(word), 1)}"


class MoaOnlyError(TaskError):
    """A task that names something which MOA has and moapy lacks."""

    @property
    def fact(self) -> str:
        return f"MOA has {self.args[0]}, but moapy does not"

    def __str__(self) -> str:
        return f'{self.fact}. To run the task on MOA: moapy run --engine moa "TASK"'


def nearest(word: str, names: Iterable[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in names}
    matches = get_close_matches(word.lower()[:100], by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None
