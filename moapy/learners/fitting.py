"""A model at work on arrays and data frames."""

from functools import cached_property, partial
from operator import itemgetter
from struct import Struct
from struct import error as StructError
from typing import Any

import numpy as np

from moapy.core.arrays import NUMBER_TYPES, Floats, first_largest, total
from moapy.core.block import Block
from moapy.core.compiled import for_arguments_like, kernel
from moapy.core.errors import MoapyError
from moapy.core.header import Attribute, Header
from moapy.core.workers import Workers
from moapy.formats.frames.cells import attribute_for, cell_value, label_values, values_of
from moapy.formats.frames.rows import are_indices, input_attributes, input_rows, is_one_row, row_weights, target_column
from moapy.learners.driver import NO_STOPS, Driver
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import DEFAULT_SEED, Learner
from moapy.learners.limits import require_room_for_models, require_sane_size

_FLOAT = np.dtype(np.float64)
_SCALARS = (*NUMBER_TYPES, str)
_FEW_ROWS = 32  # threads would cost more than they give


def untrained_for(learner: Learner, X: Any, y: Any, classes: Any) -> LearnedModel:
    """Take the attributes from the first rows."""
    if any(isinstance(part, Trained) for part in learner.walk()):
        raise MoapyError("to carry on with a saved model, use moapy.load_model(path)")
    require_sane_size(learner)
    name, y = target_column(y)
    target = Attribute(name)
    if learner.classifies(classes is not None or np.asarray(y).dtype.kind != "f"):
        if attribute_for(name, y).kind == "numeric" and classes is None and (values_of(y, target) % 1 > 0).any():
            raise MoapyError(f"{learner.short_name()} predicts classes, and these targets have fractions")
        target = attribute_for(name, y if classes is None else classes, labelled=True)
        if len(target.labels) < 2:
            raise MoapyError("these rows have only one class: give all of them as classes=")
    header = Header("data", input_attributes(X), target)
    require_room_for_models(learner, header)
    return LearnedModel(learner.replace(), learner.driver(header, DEFAULT_SEED, Workers(1)).model, header)


class Fitting:
    def __init__(self, learned: LearnedModel) -> None:
        self.learned, header = learned, learned.header
        self.classes = label_values(header.target)
        self._by_class = {label: float(index) for index, label in enumerate(self.classes.tolist())}
        self._label_counts, self._has_labels = header.label_counts(), bool(len(header.positions("nominal")))
        self._row, self._row_votes = np.zeros(len(header.inputs)), np.zeros(header.vote_count)
        self._row_shape = self._row.shape
        self._all_numeric = len(header.positions("numeric")) == len(header.inputs) > 1
        self._pack = partial(Struct(f"{len(header.inputs)}d").pack_into, self._row.data, 0)
        self._cells_of = itemgetter(*[attribute.name for attribute in header.inputs] or [""])
        self._class_list = list(self.classes)

    def train(self, X: Any, y: Any, weights: Any) -> None:
        target = None if not isinstance(y, _SCALARS) else self._by_class.get(y) if self._by_class else y
        if weights is None and isinstance(target, NUMBER_TYPES) and (x := self._one_row(X)) is not None:
            self._train_row(x, float(target), 1.0)
            return
        inputs = self._inputs(X, known_labels_only=True)
        self._run(Block(inputs, self._targets(y, len(inputs)), row_weights(weights, len(inputs))), train=True)

    def predict(self, X: Any) -> Any:
        if (x := self._one_row(X)) is not None:
            chosen = self._predict_row(x, self._row_votes)
            return self._class_list[chosen] if self._by_class else self._row_votes[0]
        votes = self._votes(X)
        predicted = self.classes[votes.argmax(axis=1)] if self._by_class else votes[:, 0]
        return predicted[0] if is_one_row(X) else predicted

    def chances(self, X: Any) -> Floats:
        if not self._by_class:
            raise MoapyError("a regressor gives no probabilities")
        if (x := self._one_row(X)) is not None:
            self._predict_row(x, votes := np.empty(len(self._row_votes)))
        else:
            votes = self._votes(X)[0 if is_one_row(X) else slice(None)]
        _turn_into_shares(votes.reshape(-1, len(self._row_votes)))
        return votes

    def score(self, X: Any, y: Any) -> float:
        votes = self._votes(X)
        targets = self._targets(y, len(votes))
        votes, targets = votes[known := ~np.isnan(targets)], targets[known]
        if self._by_class:
            return float(np.mean(votes.argmax(axis=1) == targets))
        return float(1.0 - np.mean((votes[:, 0] - targets) ** 2) / targets.var())

    def __reduce__(self) -> tuple[Any, ...]:
        return Fitting, (self.learned,)

    @cached_property
    def _train_row(self) -> Any:
        return for_arguments_like(self.learned.model.train_outermost, self._row, 0.0, 1.0)

    @cached_property
    def _predict_row(self) -> Any:
        return for_arguments_like(self.learned.model.choose, self._row, self._row_votes)

    @cached_property
    def _alone(self) -> Driver:
        return self.learned.learner.driver_of(self.learned.model, self.learned.header, Workers(1))

    @cached_property
    def _on_all_cores(self) -> Driver:
        return self.learned.learner.driver_of(self.learned.model, self.learned.header, Workers())

    def _one_row(self, X: Any) -> Floats | None:
        """Return a row that can go to the model as it is: making a block of it would take far longer than learning."""
        if type(X) is np.ndarray:
            ready = X.shape == self._row_shape and X.dtype is _FLOAT and X.flags.carray
            return X if ready and (not self._has_labels or are_indices(X, self._label_counts)) else None
        if type(X) is not dict and not (hasattr(X, "to_dict") and is_one_row(X) and (X := X.to_dict())):
            return None
        try:
            inputs = self.learned.header.inputs
            self._pack(*(self._cells_of(X) if self._all_numeric else [cell_value(X[a.name], a) for a in inputs]))
        except (KeyError, StructError):  # the general way names the fault, if there is one
            return None
        return self._row

    def _inputs(self, X: Any, *, known_labels_only: bool) -> Floats:
        if (row := self._one_row(X)) is not None:
            return row[None]
        inputs = input_rows(X, self.learned.header.inputs, known_labels_only=known_labels_only)
        if self._has_labels and not are_indices(inputs.ravel(), self._label_counts):
            raise MoapyError("in an array, a nominal input must be the index of one of its labels, or NaN")
        return inputs

    def _targets(self, y: Any, rows: int) -> Floats:
        y = target_column(y)[1]
        if len(y) != rows:
            raise MoapyError(f"there are {rows:,} rows and {len(y):,} targets")
        if type(y) is np.ndarray and y.dtype.kind in "biuf" and not self._by_class:
            return y.astype(np.float64)
        if type(y) is np.ndarray and len(y) <= _FEW_ROWS:
            known = [cell_value(cell, self.learned.header.target) for cell in y.tolist()]
            if None not in known:
                return np.array(known, np.float64)
        return values_of(y, self.learned.header.target)

    def _votes(self, X: Any) -> Floats:
        inputs = self._inputs(X, known_labels_only=False)
        nothing = np.zeros(len(inputs))
        return self._run(Block(inputs, nothing, nothing), train=False)

    def _run(self, block: Block, *, train: bool) -> Floats:
        if len(block) <= _FEW_ROWS:
            return self._alone.run(block, NO_STOPS, test=not train, train=train)[0]
        driver = self._on_all_cores
        parts = (block[start : start + driver.most_rows] for start in range(0, len(block), driver.most_rows))
        return np.concatenate([driver.run(part, NO_STOPS, test=not train, train=train)[0] for part in parts])


@kernel
def _turn_into_shares(rows: Floats) -> None:
    """Where no vote is above 0, the highest ones share alike."""
    for row in range(len(rows)):
        votes = rows[row]
        best = votes[first_largest(votes)]
        for label in range(len(votes)):
            votes[label] = min(max(votes[label], 0.0), 1e300) if best > 0.0 else 1.0 * (votes[label] == best)
        whole = total(votes)
        for label in range(len(votes)):
            votes[label] /= whole
