"""A model at work on arrays and data frames."""

import io
from functools import cached_property
from importlib import import_module
from typing import Any, Self

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.block import Block
from moapy.core.errors import MoapyError
from moapy.core.header import Attribute, Header
from moapy.core.workers import Workers
from moapy.formats.frames import attribute_for, input_attributes, input_rows, label_text, require_indices, values_of
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier, LearnedModel, Learner, Regressor, Trained
from moapy.learners.limits import require_sane_size
from moapy.streams.given import row_weights

_NO_STOPS = np.empty(0, np.int64)
_FLOAT, _SCALARS = np.dtype(np.float64), (int, float, str, np.number)
_FEW_ROWS = 32  # threads would cost more than they give


class Fitting:
    """`classes` are the target's labels as the user gave them."""

    def __init__(self, learned: LearnedModel, classes: Any = None) -> None:
        self.learned, header = learned, learned.header
        self.classes = np.array(header.target.labels) if classes is None else classes
        self._indices = {label: float(index) for index, label in enumerate(header.target.labels)}
        self._nominal = header.positions("nominal")
        self._label_counts = np.array([len(header.inputs[position].labels) for position in self._nominal])
        self._by_class = {label: float(index) for index, label in enumerate(self.classes.tolist())}
        self._row_shape = None if len(self._nominal) else (len(header.inputs),)
        self._row_votes = np.zeros(header.vote_count)

    @classmethod
    def begun(cls, learner: Learner, X: Any, y: Any, classes: Any) -> Self:
        """Take the attributes from the first rows."""
        if any(isinstance(part, Trained) for part in learner.walk()):
            raise MoapyError("to carry on with a saved model, use moapy.load_model(path)")
        require_sane_size(learner)
        name, y = str(getattr(y, "name", None) or "y"), _column(y)
        innermost = [part for part in learner.walk() if isinstance(part, Learner)][-1]
        whole = not (np.asarray(y).dtype.kind == "f" and (np.asarray(y) % 1 > 0).any())
        either = isinstance(innermost, Classifier) and isinstance(innermost, Regressor)
        target = Attribute(name)
        if (classes is not None or np.asarray(y).dtype.kind != "f") if either else isinstance(innermost, Classifier):
            if not whole:
                raise MoapyError(f"{learner.short_name()} predicts classes, and these targets have fractions")
            given = y if classes is None else classes
            target = attribute_for(name, given, labelled=True)
            values = {label_text(value): value for value in np.asarray(given).tolist()}
            classes = np.array([values.get(label, label) for label in target.labels])
            if len(classes) < 2:
                raise MoapyError("these rows have only one class: give all of them as classes=")
        header = Header("data", input_attributes(X), target)
        return cls(LearnedModel(learner, learner.driver(header, DEFAULT_SEED, Workers(1)).model, header), classes)

    def train(self, X: Any, y: Any, weights: Any) -> None:
        target = None if not isinstance(y, _SCALARS) else self._by_class.get(y) if self._by_class else y
        if weights is None and self._is_ready_row(X) and target is not None and not isinstance(target, str):
            self._train_row(X, float(target), 1.0)
            return
        inputs, targets = self._inputs(X, known_labels_only=True), self._targets(_column(y))
        if len(targets) != len(inputs):
            raise MoapyError(f"there are {len(inputs):,} rows and {len(targets):,} targets")
        self._run(Block(inputs, targets, row_weights(weights, len(inputs))), train=True)

    def predict(self, X: Any) -> Any:
        if self._is_ready_row(X):
            self._predict_row(X, self._row_votes)
            return self.classes[self._row_votes.argmax()] if self._by_class else self._row_votes[0]
        votes = self._votes(X)
        predicted = self.classes[votes.argmax(axis=1)] if self.learned.header.classes else votes[:, 0]
        return predicted[0] if _is_one_row(X) else predicted

    def chances(self, X: Any) -> Floats:
        if not self.learned.header.classes:
            raise MoapyError("a regressor gives no probabilities")
        votes = self._votes(X).clip(0.0, 1e300)
        votes[~votes.any(axis=1)] = 1.0
        votes /= votes.sum(axis=1, keepdims=True)
        return votes[0] if _is_one_row(X) else votes

    def __reduce__(self) -> tuple[Any, ...]:
        import_module("moapy.learners.model_file").write_archive(file := io.BytesIO(), self.learned)
        return _unpickled, (file.getvalue(), self.classes)

    @cached_property
    def _alone(self) -> Driver:
        return self.learned.learner.driver_of(self.learned.model, self.learned.header, Workers(1))

    @cached_property
    def _on_all_cores(self) -> Driver:
        return self.learned.learner.driver_of(self.learned.model, self.learned.header, Workers())

    @cached_property
    def _train_row(self) -> Any:
        return self.learned.model.train

    @cached_property
    def _predict_row(self) -> Any:
        return self.learned.model.predict

    def _is_ready_row(self, X: Any) -> bool:
        """Such a row goes to the model as it is: making a block of it would take several times as long as learning."""
        return type(X) is np.ndarray and X.shape == self._row_shape and X.dtype == _FLOAT and X.flags.carray

    def _inputs(self, X: Any, *, known_labels_only: bool) -> Floats:
        inputs = input_rows(X, self.learned.header.inputs, known_labels_only=known_labels_only)
        if len(self._nominal):
            require_indices(inputs, self._nominal, self._label_counts)
        return inputs

    def _targets(self, y: Any) -> Floats:
        if isinstance(y, np.ndarray) and y.dtype.kind in "biuf" and not self._indices:
            return y.astype(np.float64)
        if isinstance(y, np.ndarray) and len(y) <= _FEW_ROWS:
            known = [self._indices.get(label_text(label), -1.0) for label in y.tolist()]
            if -1.0 not in known:
                return np.array(known)
        return values_of(y, self.learned.header.target)

    def _votes(self, X: Any) -> Floats:
        inputs = self._inputs(X, known_labels_only=False)
        nothing = np.zeros(len(inputs))
        return self._run(Block(inputs, nothing, nothing), train=False)

    def _run(self, block: Block, *, train: bool) -> Floats:
        if len(block) <= _FEW_ROWS:
            return self._alone.run(block, _NO_STOPS, test=not train, train=train)[0]
        driver = self._on_all_cores
        parts = (block[start : start + driver.most_rows] for start in range(0, len(block), driver.most_rows))
        return np.concatenate([driver.run(part, _NO_STOPS, test=not train, train=train)[0] for part in parts])


def _column(y: Any) -> Any:
    if not isinstance(y, np.ndarray | list | tuple) and hasattr(y, "__len__") and not isinstance(y, str):
        return y
    column = np.array(y, ndmin=1)
    return column[:, 0] if column.shape[1:] == (1,) else column


def _is_one_row(X: Any) -> bool:
    return isinstance(X, np.ndarray | list | tuple) and np.ndim(X) == 1


def _unpickled(content: bytes, classes: Any) -> Fitting:
    return Fitting(import_module("moapy.learners.model_file").read_archive(io.BytesIO(content), "a pickle"), classes)
