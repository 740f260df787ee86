"""Naming runs by what differs between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from moapy.options.component import Component
from moapy.options.kinds import File, Flag, Part
from moapy.tasks.task import Task

_Path = tuple[str, ...]


def names_for(tasks: Sequence[Task]) -> list[str]:
    """Give each task's learner, and then its settings that are not the same in all tasks that have them."""
    settings = [dict(_settings(task, ())) for task in tasks]
    values: dict[_Path, set[str]] = {}
    for own in settings:
        for path, text in own.items():
            values.setdefault(path, set()).add(text)
    names, seen = [], Counter[str]()
    for own in settings:
        first = ("learner",) if ("learner",) in own else ()
        name = " ".join(
            [own[first], *(text for path, text in own.items() if path != first and len(values[path]) > 1 and text)]
        )
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _settings(component: Component, path: _Path) -> Iterator[tuple[_Path, str]]:
    name = type(component).__name__
    yield path, name.removesuffix("PerformanceEvaluator").removesuffix("Classification").removesuffix("Generator")
    for option in component.options:
        value = component.values[option.keyword]
        # A task's options are compared across kinds of task, a part's only within its kind.
        own = (*path, name, option.keyword) if path else (option.keyword,)
        if isinstance(option, Part):
            yield from _settings(value, own)
        elif isinstance(option, File):
            yield own, PurePath(value).name
        elif isinstance(option, Flag):
            yield own, f"-{option.letter}" * value
        elif option.canonical:
            yield own, f"-{option.letter} {option.format(value)}"
