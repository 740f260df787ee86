"""What the tasks that make a learning curve share."""

from moapy.evaluation.classification import ACCURACY, BasicClassificationPerformanceEvaluator, ClassifierEvaluator
from moapy.evaluation.evaluator import Evaluator
from moapy.options.kinds import File, Int, Part
from moapy.tasks.learning_task import LearningTask


def sample_frequency_option(default: int) -> Int:
    return Int("sampleFrequency", "f", default, "Rows between the points of the curve.", 1)


class EvaluationTask(LearningTask):
    headline = ACCURACY
    """The column to look at first, with the default evaluator."""

    evaluator: Part[Evaluator] = Part(
        "evaluator",
        "e",
        ClassifierEvaluator,
        BasicClassificationPerformanceEvaluator(),
        "How predictions are scored.",
    )
    sample_frequency = sample_frequency_option(100000)
    dump_file = File("dumpFile", "d", "Append the curve to this file as it grows.", extension="csv", output=True)

    def uses_its_seed(self) -> bool:
        """Say whether it draws numbers of its own, which follow its seed option."""
        return False

    def headline_column(self) -> str:
        return self.evaluator.headline
