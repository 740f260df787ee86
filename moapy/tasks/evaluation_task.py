"""What the tasks that make a learning curve share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.classification import ACCURACY, BasicClassificationPerformanceEvaluator, ClassificationEvaluator
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Evaluator
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier, LearnedModel, Learner, require_target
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

    learner: Part[Learner] = Part("learner", "l", Classifier, NaiveBayes(), "What learns.")
    stream = Part("stream", "s", Stream, RandomTreeGenerator(), "The rows.")
    evaluator: Part[Evaluator] = Part(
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

    def driver(self, header: Header, workers: Workers) -> Driver:
        return self.learner.driver(header, self.learner_seed(), workers)

    def with_model(self, curve: Curve, header: Header, loop: Loop) -> Curve:
        curve.model = LearnedModel(self.learner, loop.driver.model, header)
        return curve

    @contextmanager
    def looping(self, monitor: Monitor, workers: Workers, limit: int | None) -> Iterator[tuple[Header, Loop]]:
        """Open the stream, and set a new model to work on its first `limit` rows."""
        with closing(self.stream.open()) as source:
            require_target(type(self).learner.role, source.header)
            with closing(Feed(source, limit, ahead=workers.threads > 1)) as feed:
                yield (
                    source.header,
                    Loop(self.driver(source.header, workers), feed, monitor),
                )
