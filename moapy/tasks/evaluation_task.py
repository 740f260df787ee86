"""What the tasks that make a learning curve share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.classification import ACCURACY, BasicClassificationPerformanceEvaluator, ClassifierEvaluator
from moapy.evaluation.evaluator import Evaluator
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier, LearnedModel, Learner, Regressor, require_target
from moapy.options.kinds import File, Int, Part
from moapy.streams.feed import Feed
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Stream
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task


def sample_frequency_option(default: int) -> Int:
    return Int("sampleFrequency", "f", default, "Rows between the points of the curve.", 1)


class EvaluationTask(Task):
    family = "Classification"
    headline = ACCURACY
    """The column to look at first, with the default evaluator."""

    learner: Part[Learner] = Part("learner", "l", Classifier, NaiveBayes(), "What learns.")
    stream = Part("stream", "s", Stream, RandomTreeGenerator(), "The rows.")
    evaluator: Part[Evaluator] = Part(
        "evaluator",
        "e",
        ClassifierEvaluator,
        BasicClassificationPerformanceEvaluator(),
        "How predictions are scored.",
    )
    sample_frequency = sample_frequency_option(100000)
    dump_file = File("dumpFile", "d", "Append the curve to this file as it grows.", extension="csv", output=True)

    def headline_column(self) -> str:
        return self.evaluator.headline

    def learner_role(self) -> type[Learner]:
        return type(self).learner.role

    def fitted_stream(self) -> Stream:
        return self.stream.for_numbers() if self.learner_role() is Regressor else self.stream

    def learner_seed(self) -> int:
        return DEFAULT_SEED

    def driver(self, header: Header, workers: Workers) -> Driver:
        return self.learner.driver(header, self.learner_seed(), workers)

    @contextmanager
    def looping(self, monitor: Monitor, workers: Workers, limit: int | None) -> Iterator[tuple[LearnedModel, Loop]]:
        """Open the stream, and set a new model to work on its first `limit` rows."""
        with closing(self.fitted_stream().open()) as source:
            require_target(self.learner_role(), source.header)
            with closing(Feed(source, limit, ahead=workers.threads > 1)) as feed:
                loop = Loop(self.driver(source.header, workers), feed, monitor)
                monitor.begin(model := LearnedModel(self.learner, loop.driver.model, source.header))
                yield model, loop
