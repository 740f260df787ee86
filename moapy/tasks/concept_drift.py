from moapy.evaluation.changes import PREDICTION_ERROR, BasicConceptDriftPerformanceEvaluator, ChangeEvaluator
from moapy.learners.drift.change_detector import ChangeDetectorLearner, DetectorLearner
from moapy.options.kinds import Part
from moapy.streams.generators.changes import ChangeGenerator, GradualChangeGenerator
from moapy.streams.stream import Stream
from moapy.tasks.evaluation_task import sample_frequency_option
from moapy.tasks.prequential import TestThenTrain, instance_limit_option


class EvaluateConceptDrift(TestThenTrain, name="EvaluateConceptDrift"):
    """Runs a change detector on values whose changes are known, and counts what it finds and how soon."""

    family = "Concept drift"
    headline = PREDICTION_ERROR

    learner = Part("learner", "l", DetectorLearner, ChangeDetectorLearner(), "Holds the detector.")
    stream: Part[Stream] = Part("stream", "s", ChangeGenerator, GradualChangeGenerator(), "The values.")
    evaluator = TestThenTrain.evaluator.starting_at(BasicConceptDriftPerformanceEvaluator(), ChangeEvaluator)
    instance_limit = instance_limit_option(1000)
    sample_frequency = sample_frequency_option(10)
    memory_check_frequency = TestThenTrain.memory_check_frequency.fixed(0)
