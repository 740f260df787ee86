"""The task that is being edited, with its history."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from PySide6.QtCore import QObject, Signal

from moapy.options.component import Component
from moapy.options.errors import TaskError
from moapy.options.kinds import Flag, Float, Int, ListOf, Option, Part
from moapy.options.parser import parse_value
from moapy.tasks.task import Task

Path = tuple[str, ...]
MOST_RUNS_IN_A_SWEEP = 500


@dataclass(frozen=True)
class Setting:
    task: Task
    sweeps: Mapping[Path, tuple[Any, ...]] = field(default_factory=dict)
    """For some options, further values to run besides the task's own."""

    def tasks(self) -> list[Task]:
        """Return every combination. An option is swept only in the parts that have it."""
        paths = sorted(self.sweeps, key=len)
        tasks = []
        for choices in product(*([None, *self.sweeps[path]] for path in paths)):
            task = self.task
            for path, choice in zip(paths, choices, strict=True):
                with suppress(KeyError, TaskError):
                    task = task.with_value(path, value_at(self.task, path) if choice is None else choice)
            tasks.append(task)
        return list(dict.fromkeys(tasks))


def value_at(component: Component, path: Path) -> Any:
    return value_at(component.values[path[0]], path[1:]) if path else component


class Draft(QObject):
    changed = Signal(bool)
    """Says whether the change was typed in the command bar."""

    def __init__(self, parent: QObject, task: Task) -> None:
        super().__init__(parent)
        self.setting = Setting(task)
        self.past: list[Setting] = []
        self.future: list[Setting] = []
        self._typing = False

    @property
    def task(self) -> Task:
        return self.setting.task

    def set(self, setting: Setting, *, typed: bool = False) -> None:
        """A stretch of typing is one step of the history."""
        if setting != self.setting and not (typed and self._typing):
            self.past.append(self.setting)
        if setting != self.setting:
            self.future.clear()
            self._typing = typed
        self.setting = setting
        self.changed.emit(typed)

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def enter(self, path: Path, option: Option[Any], entered: Any) -> None:
        """Take an editor's value: a class, a flag, or text, in which commas make a sweep. It may raise TaskError."""
        if isinstance(entered, type):
            values = (_converted(value_at(self.task, path), entered, option),)
        elif isinstance(option, Flag):
            values = (entered,)
        elif isinstance(option, Int | Float | Part) and path and entered.strip():
            if re.search(r"\d,0\d", entered):
                raise TaskError(f"write '{entered}' without commas: they part the values of a sweep")
            values = parse_value(entered, ListOf(option, ()))
        else:
            values = (parse_value(entered, option),)
        self.put(path, *values)

    def put(self, path: Path, value: Any, *others: Any) -> None:
        same_kind = type(value) is type(value_at(self.task, path))
        sweeps = {p: v for p, v in self.setting.sweeps.items() if p != path and (same_kind or p[: len(path)] != path)}
        sweeps |= {path: others} if others else {}
        if prod(len(values) + 1 for values in sweeps.values()) > MOST_RUNS_IN_A_SWEEP:
            raise TaskError(f"a sweep can have up to {MOST_RUNS_IN_A_SWEEP} runs")
        self.set(Setting(self.task.with_value(path, value) if path else value, sweeps))

    def _move(self, source: list[Setting], target: list[Setting]) -> None:
        if source:
            target.append(self.setting)
            self.setting, self._typing = source.pop(), False
            self.changed.emit(False)


def _converted(old: Component, new: type[Component], option: Option[Any]) -> Component:
    """Return a component of the new class. A task keeps the settings that still fit, such as its stream."""
    if type(old) is new:
        return old
    if not isinstance(old, Task):
        return option.default if type(option.default) is new else new()
    kept = new()
    for changed in old.changed_options():
        with suppress(TaskError):
            kept = kept.replace(**{changed.keyword: old.values[changed.keyword]})
    return kept
