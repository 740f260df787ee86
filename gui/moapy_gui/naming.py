"""Naming runs by what differs between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath

from moapy.experiments.store import CURVE_FILE, MOA, Record
from moapy.options.component import Component
from moapy.options.kinds import File, Flag, Part
from moapy.tasks.task import Task

_Path = tuple[str, ...]
_NOISE = re.compile(r"(Classification|Regression)?PerformanceEvaluator$|(?<=\w)(Generator|Regressor)$|^\w+FileStream$")


def names_for(runs: Sequence[tuple[Record, Task | None]]) -> list[str]:
    """Give each run's learner, and then its settings that are not the same in all the runs that have them."""
    settings = [_all_settings(task) if task else {} for _, task in runs]
    values: dict[_Path, set[str]] = {}
    for own in settings:
        for path, text in own.items():
            values.setdefault(path, set()).add(text)
    names, seen = [], Counter[str]()
    for (record, _), own in zip(runs, settings, strict=True):
        first = ("learner",) if ("learner",) in own else ()
        differing = (text for path, text in own.items() if path != first and text and len(values[path]) > 1)
        name = " ".join([own[first], *differing]) if own else _from_text(record)
        name = record.name or name + " on MOA" * (record.engine == MOA)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _from_text(record: Record) -> str:
    if record.engine == CURVE_FILE:
        return PurePath(record.task).name
    learner = re.search(r"\s-l\s+\(?(?:\w+\.)*(\w+)", record.task)
    return learner[1] if learner else record.task.partition(" ")[0]


@lru_cache(maxsize=4096)
def _all_settings(task: Task) -> dict[_Path, str]:
    return dict(_settings(task, ()))


def _settings(component: Component, path: _Path) -> Iterator[tuple[_Path, str]]:
    name = type(component).__name__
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
