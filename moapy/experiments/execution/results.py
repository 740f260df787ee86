"""The results of an experiment's trials, in the store."""

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from enum import Enum, auto

from moapy.evaluation.curve import Curve
from moapy.experiments.execution.trial import Key, Trial
from moapy.experiments.store import DAMAGED, Damaged, Record, State, Store
from moapy.experiments.whole_run import whole_run_scores
from moapy.tasks.monitor import CURVE, OVERALL


class Reuse(Enum):
    """Which stored results stand for a run."""

    SAME_CODE = auto()
    NONE = auto()
    ANY_CODE = auto()


class Results:
    """Each is a finished run whose collection is its key. Failures are not stored, so they are tried again."""

    def __init__(self, store: Store, reuse: Reuse = Reuse.SAME_CODE) -> None:
        self._store, self._reuse = store, reuse
        self._runs: dict[Trial, int] = {}
        self._last: dict[Trial, dict[str, float]] = {}
        self._whole: dict[Trial, dict[str, float]] = {}
        self.failures: dict[Trial, str] = {}
        self.of_other_code: set[Trial] = set()
        """Those whose only stored results were made by other code than this."""
        self.damaged: set[Trial] = set()

    def __contains__(self, trial: Trial) -> bool:
        return trial in self._runs

    def __len__(self) -> int:
        return len(self._runs)

    def find(self, trial: Trial, key: Key) -> bool:
        """Take the latest result that may stand for the trial, unless it is damaged."""
        if self._reuse is Reuse.NONE:
            return False
        collections = dict.fromkeys(f"result {each}" for each in (key.trial_in_format_1, key.trial))
        records = [record for collection in collections for record in self._store.records(collection)]
        own = [record for record in records if record.code == key.code or record.message == DAMAGED]
        if records and not own:
            self.of_other_code.add(trial)
        for record in (own or records * (self._reuse is Reuse.ANY_CODE))[-1:]:
            if record.collection in collections and self._is_whole(record):
                self._runs[trial] = record.id
            else:
                self.damaged.add(trial)
        return trial in self._runs

    def together(self) -> AbstractContextManager[None]:
        """Results that are kept inside it wait for the disk only once."""
        return self._store.transaction()

    def keep(self, trial: Trial, key: Key, curve: Curve) -> None:
        store = self._store
        with store.transaction():
            run = store.add(f"result {key.trial}", str(trial.task), trial.engine, trial.task.family, "", key.code)
            store.extend(run, CURVE, curve.names, curve.values)
            if curve.overall:
                store.extend(run, OVERALL, curve.overall.names, curve.overall.values)
            store.end(run, State.FINISHED)
        self._runs[trial] = run

    def _is_whole(self, record: Record) -> bool:
        with suppress(Damaged):
            curve, _ = (self._store.curve(record.id, series) for series in (CURVE, OVERALL))
            return record.state == State.FINISHED and len(curve) > 0
        return False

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
