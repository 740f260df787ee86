"""Training and predicting on arrays and data frames, which learners and their models offer alike."""

from typing import TYPE_CHECKING, Any, Self

from moapy.core.arrays import Floats

if TYPE_CHECKING:
    from moapy.learners.fitting import Fitting


class Estimator:
    """`X` is many rows, as a 2-D array, a frame or a list of dicts; or one, as a 1-D array, a Series or a dict."""

    _fitting: "Fitting"

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Train on further rows. The first call needs `classes` if its rows lack some."""
        self._fitting.train(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Any:
        """Return the class or the number for each row. A label that the model never saw counts as missing."""
        return self._fitting.predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Return each row's votes as shares, with a column for each of `classes_`."""
        return self._fitting.chances(X)

    def score(self, X: Any, y: Any) -> float:
        """Return the share of classes that are right, or the coefficient of determination, as scikit-learn does."""
        return self._fitting.score(X, y)

    @property
    def classes_(self) -> Any:
        return self._fitting.classes
