"""The runs of a spec, laid out as methods by problems."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from moapy.core.arrays import Floats
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.grid import OptionPath, option_at, option_name
from moapy.experiments.naming import names_of, numbered_apart
from moapy.experiments.plan import Plan
from moapy.experiments.reports.comparison import Comparison, Entry
from moapy.experiments.reports.document import Report
from moapy.experiments.spec import LAST, Cell, Spec
from moapy.options.errors import nearest
from moapy.options.kinds import Flag, Float, Int, Part
from moapy.tasks.evaluation_task import EvaluationTask

_LEARNER, _STREAM = ("learner",), ("stream",)
_FALLBACK = "mean absolute error"


class Experiment(Plan):
    """A method is a learner with its options. A problem is all the rest of a task: mainly, its stream."""

    def __init__(self, spec: Spec, title: str = "Experiment") -> None:
        self._spec, self._title, cells = spec, title, spec.cells()
        first = cells[0].task
        self._lists = {path: _List.of(spec, path) for path, values in spec.grid.sweeps.items() if len(values) > 1}
        methods = self._names(cells, _LEARNER, [first.replace(learner=cell.task.learner) for cell in cells])
        problems = self._names(cells, _STREAM, [cell.task.replace(learner=first.learner) for cell in cells])
        self._entries = [
            Entry(method, problem, self._factors(cell), cell.trials)
            for cell, method, problem in zip(cells, methods, problems, strict=True)
        ]
        # Seed by seed, so that a table fills evenly and the time left can be told early.
        self.runs = [
            ({"method": entry.method, "problem": entry.problem, **entry.factors, "seed": seed}, entry.trials[seed])
            for seed in spec.seeds
            for entry in self._entries
            if seed in entry.trials
        ]
        self._headline = first.headline_column()

    def measures(self, results: Results) -> list[str]:
        firsts = (trial for entry in self._entries for trial in list(entry.trials.values())[:1])
        return list(dict.fromkeys(name for trial in firsts for name in list(results.last(trial))[1:]))

    def measure(self, results: Results) -> str:
        """A spec may name it by any part that no other column has, in any letter case."""
        known, wanted = self.measures(results), self._spec.measure
        if not wanted:
            return _FALLBACK if self._headline not in known and _FALLBACK in known else self._headline
        matches = [name for name in known if name.lower() == wanted.lower()]
        matches = matches or [name for name in known if wanted.lower() in name.lower()]
        return matches[0] if len(matches) == 1 else wanted

    def measure_problem(self, results: Results) -> str:
        known, measure = self.measures(results), self.measure(results)
        if measure in known or not known:
            return ""
        guess = nearest(measure, known)
        return f"no run has the column '{measure}'. " + (
            f"Did you mean '{guess}'?" if guess else f"They have: {', '.join(known)}"
        )

    def comparison(self, results: Results) -> Comparison:
        measure, last = self.measure(results), self._spec.summary == LAST

        def score(trial: Trial) -> float:
            if last:
                return results.score(trial, measure)
            values: Floats = curve[measure] if measure in (curve := results.curve(trial)).names else np.empty(0)
            return float(values[np.isfinite(values)].mean()) if np.isfinite(values).any() else math.nan

        what = f"{measure[:1].upper()}{measure[1:]} {'at the end of a run' if last else 'averaged along the curve'}"
        lower_is_better = self._spec.lower_is_better(measure)
        return Comparison(self._entries, score, results.curve, measure, what, lower_is_better=lower_is_better)

    def findings(self, results: Results) -> Report:
        comparison = self.comparison(results)
        return Report(self._title, comparison.sections(), [comparison.table()])

    def _names(self, cells: list[Cell], lead: OptionPath, tasks: list[EvaluationTask]) -> list[str]:
        """A name of the user's is followed by the other lists that tell these tasks apart."""
        distinct, names = dict(zip(tasks, cells, strict=True)), []
        for cell, name in zip(distinct.values(), names_of(list(distinct), lead[0]), strict=True):
            if own := self._spec.names.get(str(cell.choices.get(lead))):
                others = (
                    f"{each.name.rpartition('.')[2]} {each.labels[cell.choices[path]]}"
                    for path, each in self._lists.items()
                    if path in cell.choices and path != lead and (path[:1] == _LEARNER) == (lead == _LEARNER)
                )
                name = ", ".join([own, *others])
            names.append(name)
        by_task = dict(zip(distinct, numbered_apart(names), strict=True))
        return [by_task[task] for task in tasks]

    def _factors(self, cell: Cell) -> Mapping[str, Any]:
        return {
            each.name: each.labels[cell.choices[path]] for path, each in self._lists.items() if path in cell.choices
        }


class _List(NamedTuple):
    name: str
    labels: dict[Any, Any]
    """What stands for each value in a table. A number stays one."""

    @classmethod
    def of(cls, spec: Spec, path: OptionPath) -> Self:
        task, values = spec.grid.having(path) or spec.grid.task, list(dict.fromkeys(spec.grid.sweeps[path]))
        labels: list[Any] = values
        if isinstance(option := option_at(task, path), Part) and len(path) == 1:
            names = names_of([task.with_value(path, value) for value in values], path[0])
            labels = numbered_apart(spec.names.get(str(value), name) for value, name in zip(values, names, strict=True))
        elif option and not isinstance(option, Int | Float | Flag):
            labels = list(map(option.format, values))
        return cls(option_name(task, path), dict(zip(values, labels, strict=True)))
