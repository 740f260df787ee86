"""Keeping a run in the store as it goes, and following the user's wishes for it."""

import time
from collections.abc import Callable, Sequence
from itertools import islice

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.experiments.store import CANCEL, PAUSE, State, Store
from moapy.learners.learned import LearnedModel
from moapy.tasks.monitor import CURVE, Monitor

MODEL, CONFUSION = "model", "confusion"
SAVE_SECONDS = 0.1
_SHARE_FOR_SAVING, _LONGEST_UNSAVED_SECONDS = 0.02, 2.0
_MOST_MODEL_LINES = 5000


class Keeper(Monitor):
    """`ending` is the state that the run will end in."""

    preview_points = 500

    def __init__(self, store: Store, run: int, abandoned: Callable[[], bool]) -> None:
        self._store, self._run, self._abandoned = store, run, abandoned
        self.ending = State.FINISHED
        self.headline_series = CURVE
        self.on_pause: Callable[[bool], None] = lambda paused: None
        self._unsaved: dict[str, Curve] = {}
        self._model: LearnedModel | None = None
        self._matrix: Floats | None = None
        self._done = self._expected = self._done_at_start = 0
        self._started = self._looked = self._next_save = self._speed = 0.0

    def begin(self, model: LearnedModel) -> None:
        self._model = model

    def compiling(self) -> None:
        if not self._done:
            self._store.update(self._run, state=State.COMPILING)

    def progress(self, done: int, expected: int | None) -> None:
        self._done, self._expected = done, expected or 0
        if not self._started:
            self._started, self._done_at_start = time.monotonic(), done
        elif done > self._done_at_start:
            self._speed = (done - self._done_at_start) / max(time.monotonic() - self._started, 1e-6)

    def extend(self, series: str, names: Sequence[str], rows: Floats) -> None:
        self._unsaved.setdefault(series, Curve()).extend(names, rows)

    def confusion(self, matrix: Floats) -> None:
        self._matrix = matrix

    def should_stop(self) -> bool:
        if self.ending is State.FINISHED and time.monotonic() - self._looked >= SAVE_SECONDS:
            if self._wish(save=time.monotonic() >= self._next_save) == PAUSE:
                self._pause()
            self._looked = time.monotonic()
        return self.ending is not State.FINISHED

    def finish(self, message: str = "") -> None:
        self._save(with_model=True)
        self._store.end(self._run, self.ending, message)

    def _pause(self) -> None:
        self.on_pause(True)
        self._save(State.PAUSED, with_model=True)
        while self._wish(save=False) == PAUSE:
            time.sleep(SAVE_SECONDS)
        self.on_pause(False)
        self._started = self._next_save = 0.0

    def _wish(self, *, save: bool) -> str:
        if save:
            self._save(State.RUNNING if self._started else None)
        record = self._store.record(self._run)
        if record is None or record.wish == CANCEL:
            self.ending = State.CANCELLED
        elif self._abandoned():
            self.ending = State.INTERRUPTED
        return record.wish if record and self.ending is State.FINISHED else CANCEL

    def _save(self, state: State | None = None, *, with_model: bool = False) -> None:
        store, run, model = self._store, self._run, self._model
        lines = list(islice(model.lines(), _MOST_MODEL_LINES + 1)) if model and with_model else None
        began = time.monotonic()
        with store.transaction():
            if store.record(run) is None:
                return
            store.update(
                run, done=self._done, expected=self._expected, speed=self._speed, **({"state": state} if state else {})
            )
            for series, curve in self._unsaved.items():
                store.extend(run, series, curve.names, curve.values)
                if series == self.headline_series:
                    store.note_latest(run, curve.names, curve.values[-1])
            if lines:
                store.set_report(
                    run, MODEL, lines[:_MOST_MODEL_LINES] + ["(and so on)"] * (len(lines) > _MOST_MODEL_LINES)
                )
            if model and self._matrix is not None and (self._unsaved or with_model):
                store.set_report(
                    run, CONFUSION, {"labels": model.header.target.labels, "weights": self._matrix.tolist()}
                )
        self._unsaved.clear()
        took = time.monotonic() - began  # long on a slow disk, which must not slow the run
        self._next_save = began + min(took / _SHARE_FOR_SAVING, _LONGEST_UNSAVED_SECONDS) * bool(self._started)
