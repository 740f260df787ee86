"""The task that is being edited, with its history."""

import re
from contextlib import suppress
from math import prod
from typing import Any

from PySide6.QtCore import QObject, Signal

from moapy.experiments.grid import MOST_RUNS, Grid, OptionPath, option_at, value_at
from moapy.options.component import Component
from moapy.options.errors import TaskError
from moapy.options.kinds import Column, Flag, Float, Int, ListOf, Option, Part
from moapy.options.parser import parse_value
from moapy.tasks.task import Task

MOST_RUNS_IN_A_SWEEP = 500


class Draft(QObject):
    changed = Signal(bool)
    """Says whether the change was typed in the command bar."""

    def __init__(self, parent: QObject, task: Task) -> None:
        super().__init__(parent)
        self.grid = Grid(task)
        self.past: list[Grid] = []
        self.future: list[Grid] = []
        self._typing = self.for_experiment = False

    def turn_to(self, grid: Grid, *, for_experiment: bool) -> None:
        """An experiment's history is apart from that of single runs."""
        if for_experiment != self.for_experiment:
            self.grid, self.past, self.future, self.for_experiment = grid, [], [], for_experiment
        self.set(grid)

    @property
    def task(self) -> Task:
        return self.grid.task

    def set(self, grid: Grid, *, typed: bool = False) -> None:
        """A stretch of typing is one step of the history."""
        if grid != self.grid and not (typed and self._typing):
            self.past.append(self.grid)
        if grid != self.grid:
            self.future.clear()
            self._typing = typed
        self.grid = grid
        self.changed.emit(typed)

    def type_in(self, task: Task) -> None:
        """The bar does not show lists. An experiment keeps those whose first value is still the task's."""
        self.set(self._with_lists(task) if self.for_experiment else Grid(task), typed=True)

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def enter(self, path: OptionPath, option: Option[Any], entered: Any) -> None:
        """Take an editor's value: a class, a flag, or text, in which commas make a sweep. It may raise TaskError."""
        if isinstance(entered, type):
            values = (_converted(value_at(self.task, path), entered, option),)
        elif isinstance(option, Flag):
            values = (entered,)
        elif isinstance(option, Int | Float | Column | Part) and path and entered.strip():
            if re.search(r"\d,0\d", entered):
                raise TaskError(f"write '{entered}' without commas: they part the values of a sweep")
            values = parse_value(entered, ListOf(option, ()))
        else:
            values = (parse_value(entered, option),)
        self.put(path, *values)

    def put(self, path: OptionPath, *values: Any) -> None:
        grid = self._with_lists(self.task.with_value(path, values[0]) if path else values[0])
        sweeps = {own: kept for own, kept in grid.sweeps.items() if own != path} | (
            {path: values} if values[1:] else {}
        )
        if prod(map(len, sweeps.values())) > (most := MOST_RUNS if self.for_experiment else MOST_RUNS_IN_A_SWEEP):
            raise TaskError(
                f"a sweep can have up to {most:,} runs{'' if self.for_experiment else ' outside the Experimenter'}"
            )
        self.set(Grid(grid.task, sweeps))

    def _with_lists(self, task: Task) -> Grid:
        """Keep the lists that still fit the task. The first part of a list is the one that is being edited."""

        def kind(of: Task, path: OptionPath) -> object:
            value = value_at(of, path) if not path or option_at(of, path) else None
            return type(value) if isinstance(value, Component) else value

        sweeps = {}
        for path, (first, *others) in self.grid.sweeps.items():
            if all(kind(task, path[:length]) == kind(self.task, path[:length]) for length in range(len(path) + 1)):
                sweeps[path] = (value_at(task, path) if option_at(task, path) else first, *others)
        return Grid(task, sweeps)

    def _move(self, source: list[Grid], target: list[Grid]) -> None:
        if source:
            target.append(self.grid)
            self.grid, self._typing = source.pop(), False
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
