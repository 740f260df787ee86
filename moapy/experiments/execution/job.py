"""The piece of work that a process is given."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from moapy.bridge.jar import Moa
from moapy.bridge.verify import read_moa_curve
from moapy.core.errors import USER_ERRORS, MoapyError, explain
from moapy.evaluation.curve import Curve
from moapy.experiments.execution.sharing import run_together
from moapy.experiments.execution.trial import Trial
from moapy.experiments.store import MOA
from moapy.experiments.whole_run import run_on_moa_with_overall, run_with_overall
from moapy.options.kinds import path_of
from moapy.options.plugins import plugin_files

Outcome = list[Curve] | str
"""A curve for each trial of a job, or why there is none."""


class Job(NamedTuple):
    """Trials that take one pass over their stream."""

    trials: tuple[Trial, ...]
    shares_warm_up: bool = False
    jar: Path | None = None
    threads: int = 1

    def files(self) -> list[Path]:
        task = self.trials[0].task
        return [*(path for _, path in task.files()), *plugin_files(task), *filter(None, [self.jar])]

    def moved(self, places: Mapping[Path, Path]) -> "Job":
        """Return the job on copies of its files."""
        tasks = [trial.task.with_files(lambda _, file: os.fspath(places[path_of(file)])) for trial in self.trials]
        trials = tuple(trial._replace(task=task) for trial, task in zip(self.trials, tasks, strict=True))
        return self._replace(trials=trials, jar=self.jar and places[self.jar])

    def outcome(self) -> Outcome:
        tasks = [trial.task for trial in self.trials]
        try:
            if self.trials[0].engine == MOA:
                moa = Moa.find(str(self.jar))
                curves = [run_on_moa_with_overall(task, lambda each: read_moa_curve(moa.run(each))) for task in tasks]
            else:
                curves = run_with_overall(
                    tasks, partial(run_together, threads=self.threads, shares_warm_up=self.shares_warm_up)
                )
            if not all(map(len, curves)):
                raise MoapyError("the curve has no row: is -f larger than -i?")
        except USER_ERRORS as error:
            return explain(error)
        except Exception as error:  # a fault in one learner must not end the other runs
            return f"{type(error).__name__}: {error}"
        return curves
