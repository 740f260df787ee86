"""What the tasks share that set a learner to work on a stream."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import Driver
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import DEFAULT_SEED, Classifier, Learner, Regressor, require_target
from moapy.learners.limits import require_room_for_models, require_sane_size
from moapy.options.component import Component
from moapy.options.kinds import Part
from moapy.streams.conforming import open_for_model
from moapy.streams.feed import Feed
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Stream
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task


class LearningTask(Task):
    family = "Classification"

    learner: Part[Learner] = Part("learner", "l", Classifier, NaiveBayes(), "What learns.")
    stream = Part("stream", "s", Stream, RandomTreeGenerator(), "The rows.")

    _start: LearnedModel | None = None

    def ready(self, monitor: Monitor, threads: int | None) -> Task:
        """A trained learner is loaded or learned now. Inside another learner it stands for its settings, as in MOA."""
        require_sane_size(self.learner, self.copies())
        if not any(isinstance(part, Trained) for part in self.learner.walk()):
            return self
        start = self.learner.learned(monitor, threads) if isinstance(self.learner, Trained) else None
        learner, role = start.learner if start else self.learner.with_parts(_untrained), self.learner_role()
        if start and not (isinstance(learner, role) and bool(start.header.classes) != (role is Regressor)):
            kind = "classes" if start.header.classes else "numbers"
            raise MoapyError(f"{self.short_name()} needs {role.described_role()}, and {self.learner} predicts {kind}")
        task = self.replace(learner=learner)
        task._start = start
        return task

    def copies(self) -> int:
        """Return how many models it trains side by side."""
        return 1

    def learner_role(self) -> type[Learner]:
        return type(self).learner.role

    def fitted_stream(self) -> Stream:
        if self.learner_role() is Regressor:
            return self.stream.for_numbers()
        return self.stream.for_classes() if self.learner_role() is Classifier else self.stream

    def learner_seed(self) -> int:
        return DEFAULT_SEED

    def driver(self, header: Header, workers: Workers) -> Driver:
        if self._start:
            return self.learner.driver_of(self.learner.copy_model(self._start.model, header), header, workers)
        return self.learner.driver(header, self.learner_seed(), workers)

    @contextmanager
    def feeding(self, workers: Workers, limit: int | None) -> Iterator[tuple[Header, Feed]]:
        opened = open_for_model(self.stream, self._start.header) if self._start else self.fitted_stream().open()
        with closing(opened) as source:
            require_target(self.learner_role(), source.header)
            if not self._start:
                require_room_for_models(self.learner, source.header, self.copies())
            with closing(Feed(source, limit, ahead=workers.threads > 1)) as feed:
                yield source.header, feed

    @contextmanager
    def looping(self, monitor: Monitor, workers: Workers, limit: int | None) -> Iterator[tuple[LearnedModel, Loop]]:
        """Open the stream, and set a model to work on its first `limit` rows."""
        with self.feeding(workers, limit) as (header, feed):
            loop = Loop(self.driver(header, workers), feed, monitor)
            monitor.begin(model := LearnedModel(self.learner, loop.driver.model, header))
            yield model, loop


def _untrained(part: Component) -> Component:
    return part.untrained() if isinstance(part, Trained) else part
