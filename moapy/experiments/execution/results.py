"""The results of an experiment's trials, in the store."""

import math
from collections.abc import Mapping

from moapy.evaluation.curve import Curve
from moapy.experiments.execution.trial import Trial
from moapy.experiments.store import State, Store
from moapy.experiments.whole_run import whole_run_scores
from moapy.tasks.monitor import CURVE, OVERALL


class Results:
    """Each is a finished run whose collection is its key. Failures are not stored, so they are tried again."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._runs: dict[Trial, int] = {}
        self._last: dict[Trial, dict[str, float]] = {}
        self._whole: dict[Trial, dict[str, float]] = {}
        self.failures: dict[Trial, str] = {}

    def __contains__(self, trial: Trial) -> bool:
        return trial in self._runs

    def __len__(self) -> int:
        return len(self._runs)

    def find(self, trial: Trial, key: str) -> bool:
        for record in self._store.records(f"result {key}")[:1]:
            self._runs[trial] = record.id
        return trial in self._runs

    def keep(self, trial: Trial, key: str, curve: Curve) -> None:
        store = self._store
        with store.transaction():
            if not self.find(trial, key):  # another experiment may have been first
                run = store.add(f"result {key}", str(trial.task), trial.engine, trial.task.family, "")
                store.extend(run, CURVE, curve.names, curve.values)
                if curve.overall:
                    store.extend(run, OVERALL, curve.overall.names, curve.overall.values)
                store.end(run, State.FINISHED)
                self._runs[trial] = run

    def curve(self, trial: Trial) -> Curve:
        """It is empty if the trial has no result."""
        return self._store.curve(self._runs[trial], CURVE) if trial in self._runs else Curve()

    def overall(self, trial: Trial) -> Curve:
        """It is empty if the trial's own curve is over all rows."""
        return self._store.curve(self._runs[trial], OVERALL) if trial in self._runs else Curve()

    def whole_run(self, trial: Trial) -> Mapping[str, float]:
        if trial in self._runs and trial not in self._whole:
            self._whole[trial] = whole_run_scores(trial.task, self.curve(trial), self.overall(trial))
        return self._whole.get(trial, {})

    def last(self, trial: Trial) -> Mapping[str, float]:
        if trial in self._runs and trial not in self._last:
            curve = self.curve(trial)
            self._last[trial] = dict(zip(curve.names, curve.values[-1].tolist(), strict=True))
        return self._last.get(trial, {})

    def score(self, trial: Trial, column: str) -> float:
        return self.last(trial).get(column, math.nan)
