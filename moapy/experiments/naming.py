"""Naming tasks by what differs between them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath

from moapy.options.component import Component
from moapy.options.kinds import File, Flag, Part
from moapy.tasks.task import Task

_Path = tuple[str, ...]
_MERE_HOLDERS = ("ChangeDetectorLearner",)
_NOISE = re.compile(r"(Classification|Regression)?PerformanceEvaluator$|(?<=\w)(Generator|Regressor)$|^\w+FileStream$")


def names_of(tasks: Sequence[Task], lead: str) -> list[str]:
    """Give the part that `lead` names, and then the settings that are not the same in all the tasks that have them."""
    settings = [_all_settings(task) for task in tasks]
    values: dict[_Path, set[str]] = {}
    for own in settings:
        for path, text in own.items():
            values.setdefault(path, set()).add(text)
    names = []
    for own in settings:
        first: list[_Path] = [path for path in ((lead,), (lead, "file")) if path in own] or [()]
        differing = [path for path in own if path not in first and len(values[path]) > 1]
        first = [] if differing and own[first[0]] in _MERE_HOLDERS else first
        names.append(" ".join(filter(None, (own[path] for path in first + differing))))
    return names


def numbered_apart(names: Iterable[str]) -> list[str]:
    seen, apart = Counter[str](), []
    for name in names:
        seen[name] += 1
        apart.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return apart


@lru_cache(maxsize=4096)
def _all_settings(task: Task) -> dict[_Path, str]:
    return dict(_settings(task, ()))


def _settings(component: Component, path: _Path) -> Iterator[tuple[_Path, str]]:
    name = type(component).__name__
    if not component.moa_name:
        yield path, str(component)
        return
    yield path, _NOISE.sub("", name)
    for option in component.options:
        value = component.values[option.keyword]
        # A task's options are compared across kinds of task, a part's only within its kind.
        own = (*path, name, option.keyword) if path else (option.keyword,)
        if isinstance(option, Part):
            yield from _settings(value, own)
        elif isinstance(option, File):
            yield (*path, "file") if path else own, "" if option.output else PurePath(value).name
        elif isinstance(option, Flag):
            yield own, f"-{option.letter}" * value
        elif option.canonical:
            yield own, f"-{option.letter} {option.format(value).removesuffix('.0')}"
