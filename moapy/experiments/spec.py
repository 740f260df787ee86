"""What an experiment runs, and how its results are scored."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from moapy.core.errors import MoapyError
from moapy.experiments.execution.trial import Trial
from moapy.experiments.grid import MOST_RUNS, Choices, Grid
from moapy.experiments.seeds import at_seed
from moapy.experiments.store import MOA, MOAPY
from moapy.learners.learner import Classifier, Regressor
from moapy.options.kinds import Text
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.task import Task

WHOLE, LAST, MEAN = "whole", "last", "mean"
HIGHER, LOWER = "higher", "lower"
_COSTS = re.compile("error|time|cost|size|depth|delay|false", re.IGNORECASE)


class MoaLearner(Classifier, Regressor):
    """A learner that only MOA has, as its text."""

    text = Text("text", "t", "The class and its options.").hidden()

    def canonical(self, package: str = "") -> str:
        return self.text


def with_a_curve(task: Task) -> EvaluationTask:
    if not isinstance(task, EvaluationTask):
        raise MoapyError(f"an experiment needs a task that makes a curve, and {task.short_name()} makes none")
    return task


class Cell(NamedTuple):
    """A combination of the lists, with its trial for each seed. Seeds that change nothing are left out."""

    task: EvaluationTask
    choices: Choices
    trials: dict[int, Trial]


@dataclass(frozen=True)
class Spec:
    grid: Grid
    seeds: tuple[int, ...] = (1,)
    engine: str = MOAPY
    measure: str = ""
    summary: str = WHOLE
    better: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    """The user's names for learners and streams, by their canonical strings."""
    overridden: tuple[str, ...] = ()
    """A sentence for each part of the task as written that a list has replaced."""

    def tasks(self) -> dict[EvaluationTask, Choices]:
        """Return the combinations of the lists, or refuse them."""
        cells, tasks = self.grid.cells(MOST_RUNS), {}
        if len(cells) * len(self.seeds) > MOST_RUNS:
            raise MoapyError(f"the lists and the seeds make more than {MOST_RUNS:,} runs")
        for task, choices in cells.items():
            for option, _ in task.files():
                if option.output:
                    raise MoapyError(f"every run would write to the same file: leave out -{option.letter}")
            tasks[with_a_curve(task)] = choices
        return tasks

    def cells(self) -> list[Cell]:
        cells = []
        for task, choices in self.tasks().items():
            seed_of: dict[Trial, int] = {}
            for seed in self.seeds:
                seed_of.setdefault(Trial(at_seed(task, seed, on_moa=self.engine == MOA), self.engine), seed)
            cells.append(Cell(task, choices, {seed: trial for trial, seed in seed_of.items()}))
        return cells

    def lower_is_better(self, measure: str) -> bool:
        return self.better == LOWER if self.better else bool(_COSTS.search(measure))
