from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.options.kinds import Flag, Int
from moapy.tasks.backlog import DelayedDriver, LearnsFirst
from moapy.tasks.prequential import EvaluatePrequential


class EvaluatePrequentialDelayed(EvaluatePrequential, name="EvaluatePrequentialDelayed"):
    """Tests a classifier on each row, and trains it on that row only some rows later, as when labels come late."""

    reference = "Gomes and others, Adaptive random forests for evolving data stream classification, 2017"

    delay = Int("delay", "k", 1000, "Rows between testing on a row and training on it.", 1)
    initial_rows = Int("initialTrainingWindow", "p", 1000, "Rows at the start that are not tested.", 0)
    train_on_initial = Flag("trainOnInitialWindow", "m", "Train on all those at once, not on the last -k with delay.")
    in_batches = Flag("trainInBatches", "b", "When a row is due, train on all the rows that wait.")

    def unscored_rows(self) -> int:
        return self.initial_rows

    def driver(self, header: Header, workers: Workers) -> Driver:
        inner = super().driver(header, workers)
        inputs, early = len(header.inputs), self.train_on_initial
        return DelayedDriver(
            inner, LearnsFirst(inner.model, inputs, self.delay, in_batches=self.in_batches, early=early)
        )
