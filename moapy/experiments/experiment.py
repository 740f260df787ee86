"""The runs of a spec, laid out as methods by problems."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from moapy.evaluation.regression import MEAN_ABSOLUTE_ERROR
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.grid import OptionPath, option_at, option_name
from moapy.experiments.naming import names_of, numbered_apart
from moapy.experiments.plan import Plan
from moapy.experiments.remarks import without_effect
from moapy.experiments.reports.comparison import Comparison, Entry
from moapy.experiments.reports.document import Block, Report
from moapy.experiments.scoring import Scoring
from moapy.experiments.spec import LAST, MEAN, WHOLE, Cell, Spec
from moapy.experiments.whole_run import over_all_rows
from moapy.options.errors import nearest
from moapy.options.kinds import Flag, Float, Int, Part
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.prequential import TestThenTrain

_LEARNER, _STREAM = ("learner",), ("stream",)


class Experiment(Plan):
    """A method is a learner with its options. A problem is all the rest of a task: mainly, its stream."""

    def __init__(self, spec: Spec, title: str = "Experiment") -> None:
        self._spec, self._title, cells = spec, title, spec.cells()
        self._cells, first = cells, cells[0].task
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
            lacking = self._headline not in known and MEAN_ABSOLUTE_ERROR in known
            return MEAN_ABSOLUTE_ERROR if lacking else self._headline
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

    def scoring(self, results: Results) -> Scoring:
        return Scoring((trial for _, trial in self.runs), results, self.measure(results), self._spec.summary)

    def comparison(self, results: Results) -> Comparison:
        return self._comparison(self.scoring(results))

    def findings(self, results: Results) -> Report:
        comparison = self._comparison(scoring := self.scoring(results))
        remarks = [*filter(None, [scoring.remark]), *comparison.flaws(), *without_effect(self._spec, self._cells)]
        overall = {cell.task.evaluator.over_all_rows() for cell in self._cells if not cell.task.evaluator.overall}
        if scoring.summary == WHOLE and overall:
            names = ", ".join(sorted({evaluator.short_name() for evaluator in overall}))
            remarks.append(f"The task's evaluator forgets old rows, so the table is by {names}.")
        if scoring.summary == WHOLE and _differ_only_in_scoring(self._cells):
            remarks.append(
                "Runs that differ only in their evaluator, or in -f, have the same score over the whole run. To "
                f'compare those, use summary = "{LAST}" or "{MEAN}".'
            )
        main: list[Block] = [comparison.table(), *remarks]
        return Report(self._title, {"Table": main, **comparison.sections()}, main)

    def scored_runs(self, results: Results) -> Sequence[tuple[Mapping[str, object], Trial]]:
        scoring = self.scoring(results)
        scores = (scoring.score(trial) for _, trial in self.runs)
        return [
            ({**labels, "score": score.value, "flaw": score.flaw}, trial)
            for (labels, trial), score in zip(self.runs, scores, strict=True)
        ]

    def _comparison(self, scoring: Scoring) -> Comparison:
        return Comparison(self._entries, scoring, lower_is_better=self._spec.lower_is_better(scoring.measure))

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


def _differ_only_in_scoring(cells: list[Cell]) -> bool:
    def run_of(task: EvaluationTask) -> EvaluationTask:
        samples_only = isinstance(task, TestThenTrain) and "sample_frequency" in task.values
        return over_all_rows(task.replace(sample_frequency=1) if samples_only else task)

    return len({run_of(cell.task) for cell in cells}) < len(cells)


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
