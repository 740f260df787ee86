"""What the tasks that make a learning curve share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.classification import ACCURACY, BasicClassificationPerformanceEvaluator, ClassificationEvaluator
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.learner import DEFAULT_SEED, Classifier, require_classes
from moapy.options.kinds import File, Int, Part
from moapy.streams.feed import Feed
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Stream
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task


class EvaluationTask(Task):
    headline = ACCURACY
    """The column to look at first."""

    learner = Part("learner", "l", Classifier, NaiveBayes(), "What learns.")
    stream = Part("stream", "s", Stream, RandomTreeGenerator(), "The rows.")
    evaluator = Part(
        "evaluator",
        "e",
        ClassificationEvaluator,
        BasicClassificationPerformanceEvaluator(),
        "How predictions are scored.",
    )
    sample_frequency = Int("sampleFrequency", "f", 100000, "Rows between the points of the curve.", 1)
    dump_file = File("dumpFile", "d", "Append the curve to this file as it grows.", extension="csv", output=True)

    def learner_seed(self) -> int:
        return DEFAULT_SEED

    @contextmanager
    def looping(self, monitor: Monitor, workers: Workers, limit: int | None) -> Iterator[tuple[Header, Loop]]:
        """Open the stream, and set a new model to work on its first `limit` rows."""
        with closing(self.stream.open()) as source:
            require_classes(source.header)
            with closing(Feed(source, limit, ahead=workers.threads > 1)) as feed:
                yield (
                    source.header,
                    Loop(self.learner.driver(source.header, self.learner_seed(), workers), feed, monitor),
                )
