"""The piece of work that a process is given."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from moapy.bridge.jar import Moa
from moapy.bridge.verify import read_moa_curve
from moapy.core.errors import USER_ERRORS, MoapyError, explain
from moapy.core.telling import held_back
from moapy.evaluation.curve import Curve
from moapy.experiments.execution.code import LoadedCode
from moapy.experiments.execution.sharing import run_together
from moapy.experiments.execution.trial import Trial
from moapy.experiments.store import MOA
from moapy.experiments.whole_run import run_on_moa_with_overall, run_with_overall

Outcome = list[Curve] | str
"""A curve for each trial of a job, or why there is none."""
_loaded_code = LoadedCode()


class Job(NamedTuple):
    """Trials that take one pass over their stream. `code` is the hash of the moapy that they are stored for."""

    trials: tuple[Trial, ...]
    code: str
    shares_warm_up: bool = False
    jar: str = ""
    threads: int = 1

    def files(self) -> list[Path]:
        return [*(path for _, path in self.trials[0].task.files()), *[Path(self.jar)] * bool(self.jar)]

    def moved(self, new_name: Callable[[str], str]) -> "Job":
        """Return the job on copies of its files."""
        trials = (trial._replace(task=trial.task.with_files(lambda _, file: new_name(file))) for trial in self.trials)
        return self._replace(trials=tuple(trials), jar=self.jar and new_name(self.jar))

    def outcome(self) -> Outcome:
        with held_back() as told:
            outcome = self._outcome() if _loaded_code.is_only(self.code) else ""
        if not isinstance(outcome, str):
            outcome[0].told = told
        return outcome if _loaded_code.is_only(self.code) else "moapy's code changed during the experiment"

    def _outcome(self) -> Outcome:
        tasks = [trial.task for trial in self.trials]
        try:
            if self.trials[0].engine == MOA:
                moa = Moa.find(self.jar)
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
