"""The declared side of a learner."""

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.options.component import Component

DEFAULT_SEED = 1


class Learner(Component, role="learner", package="moa.classifiers"):
    def build(self, header: Header, seed: int) -> Model:
        """Return an untrained model for rows like these. `seed` is the task's, for a learner that draws."""
        raise NotImplementedError

    def own_measurements(self) -> tuple[str, ...]:
        """Name what the model's `measure_own` writes."""
        return ()

    def measurements(self) -> tuple[str, ...]:
        return COMMON_MEASUREMENTS + self.own_measurements()

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        return Driver(self.build(header, seed), header.vote_count, self.measurements())


class Classifier(Learner, role="classifier"):
    pass


def require_classes(header: Header) -> None:
    target = header.target
    if not header.classes:
        kind = "has no labels" if target.kind == "nominal" else f"is {'a ' * (target.kind != 'numeric')}{target.kind}"
        raise MoapyError(
            f"a classifier needs a nominal target, but '{shorten(target.name)}' {kind}. Choose another with the "
            "stream's -c, or predict numbers with EvaluatePrequentialRegression"
        )
