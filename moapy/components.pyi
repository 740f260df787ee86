# Made by scripts/make_reference.py from the components' declarations.
from collections.abc import Sequence
from os import PathLike
from typing import Any
import moapy.detectors.adwin
import moapy.detectors.ddm
import moapy.detectors.detector
import moapy.detectors.eddm
import moapy.detectors.ewma_chart
import moapy.detectors.hddm
import moapy.detectors.mean_excess
import moapy.detectors.seed
import moapy.detectors.stepd
import moapy.evaluation.changes
import moapy.evaluation.classification
import moapy.evaluation.evaluator
import moapy.evaluation.imbalanced
import moapy.evaluation.regression
import moapy.learners.bayes.naive_bayes
import moapy.learners.drift.change_detector
import moapy.learners.drift.single_classifier
import moapy.learners.functions.gradient_descent
import moapy.learners.functions.majority_class
import moapy.learners.functions.no_change
import moapy.learners.functions.perceptron
import moapy.learners.lazy.knn
import moapy.learners.learner
import moapy.learners.meta.accuracy_updated
import moapy.learners.meta.accuracy_weighted
import moapy.learners.meta.adaptive_random_forest
import moapy.learners.meta.adwin_bagging
import moapy.learners.meta.dynamic_weighted_majority
import moapy.learners.meta.learn_nse
import moapy.learners.meta.oza_bag
import moapy.learners.meta.oza_bag_asht
import moapy.learners.meta.oza_boost
import moapy.learners.meta.streaming_random_patches
import moapy.learners.meta.temporally_augmented
import moapy.learners.observers.gaussian
import moapy.learners.observers.nominal
import moapy.learners.rules.amrules
import moapy.learners.rules.anomalies
import moapy.learners.rules.errors
import moapy.learners.rules.expansion_parts
import moapy.learners.rules.perceptron
import moapy.learners.rules.predictors
import moapy.learners.rules.random_amrules
import moapy.learners.rules.target_mean
import moapy.learners.rules.votes
import moapy.learners.saved
import moapy.learners.semisupervised.co_training
import moapy.learners.semisupervised.self_training
import moapy.learners.trees.arf_fimtdd
import moapy.learners.trees.arf_hoeffding_tree
import moapy.learners.trees.as_hoeffding_tree
import moapy.learners.trees.criteria
import moapy.learners.trees.decision_stump
import moapy.learners.trees.efdt
import moapy.learners.trees.fimtdd
import moapy.learners.trees.hoeffding_adaptive_tree
import moapy.learners.trees.hoeffding_tree
import moapy.streams.drift.interleaved
import moapy.streams.drift.side_by_side
import moapy.streams.files
import moapy.streams.filters.filter
import moapy.streams.filters.filtered
import moapy.streams.filters.missing
import moapy.streams.filters.noise
import moapy.streams.filters.scaling
import moapy.streams.generators.agrawal
import moapy.streams.generators.asset_negotiation
import moapy.streams.generators.changes
import moapy.streams.generators.formulas
import moapy.streams.generators.hyperplane
import moapy.streams.generators.led
import moapy.streams.generators.random_rbf
import moapy.streams.generators.random_tree
import moapy.streams.generators.sea
import moapy.streams.generators.sine
import moapy.streams.generators.stagger
import moapy.streams.generators.waveform
import moapy.streams.imbalanced
import moapy.streams.shuffled
import moapy.streams.stream
import moapy.tasks.chunks
import moapy.tasks.concept_drift
import moapy.tasks.delayed
import moapy.tasks.evaluate_model
import moapy.tasks.folds
import moapy.tasks.held_out
import moapy.tasks.learn_model
import moapy.tasks.prequential
import moapy.tasks.semi_supervised
import moapy.tasks.stream_speed
import moapy.tasks.write_arff
__all__ = ['SavedModel', 'NaiveBayes', 'GaussianNumericAttributeClassObserver', 'NominalAttributeClassObserver', 'ADWINChangeDetector', 'CusumDM', 'DDM', 'EDDM', 'EWMAChartDM', 'GeometricMovingAverageDM', 'HDDM_A_Test', 'HDDM_W_Test', 'PageHinkleyDM', 'RDDM', 'SEEDChangeDetector', 'STEPD', 'GiniSplitCriterion', 'InfoGainSplitCriterion', 'SDRSplitCriterion', 'VarianceReductionSplitCriterion', 'DriftDetectionMethodClassifier', 'SingleClassifierDrift', 'AdaGrad', 'MajorityClass', 'NoChange', 'Perceptron', 'SGD', 'SGDMultiClass', 'KNearestNeighbours', 'AccuracyUpdatedEnsemble', 'AccuracyWeightedEnsemble', 'AdaptiveRandomForest', 'AdaptiveRandomForestRegressor', 'DynamicWeightedMajority', 'LearnNSE', 'LeveragingBag', 'OnlineAccuracyUpdatedEnsemble', 'OzaBag', 'OzaBagASHT', 'OzaBagAdwin', 'OzaBoost', 'OzaBoostAdwin', 'StreamingRandomPatches', 'TemporallyAugmentedClassifier', 'AMRulesRegressor', 'AnomalinessRatioScore', 'NoAnomalyDetection', 'OddsRatioScore', 'CantellisInequality', 'ChebyshevInequality', 'GaussInequality', 'NoChangeDetection', 'NoFeatureRanking', 'FadingTargetMean', 'PerceptronRegressor', 'TargetMean', 'RandomAMRules', 'AMRulesMultiTargetRegressor', 'MultiLabelBSTree', 'MultiLabelNominalAttributeObserver', 'MultiTargetVarianceRatio', 'FirstHitVoteMultiLabel', 'InverseErrorWeightedVoteMultiLabel', 'UniformWeightedVoteMultiLabel', 'MeanAbsoluteDeviationMT', 'RelativeMeanAbsoluteDeviationMT', 'RelativeRootMeanSquaredErrorMT', 'RootMeanSquaredErrorMT', 'AdaptiveMultiTargetRegressor', 'MultiTargetMeanRegressor', 'MultiTargetPerceptronRegressor', 'MeritThreshold', 'SelectAllInputs', 'SelectAllOutputs', 'CoTrainingRegressor', 'SelfTrainingRegressor', 'ARFFIMTDD', 'ARFHoeffdingTree', 'ASHoeffdingTree', 'DecisionStump', 'EFDT', 'FIMTDD', 'HoeffdingAdaptiveTree', 'HoeffdingTree', 'AdwinClassificationPerformanceEvaluator', 'BasicAUCImbalancedPerformanceEvaluator', 'BasicClassificationPerformanceEvaluator', 'BasicConceptDriftPerformanceEvaluator', 'BasicRegressionPerformanceEvaluator', 'EWMAClassificationPerformanceEvaluator', 'FadingFactorClassificationPerformanceEvaluator', 'WindowAUCImbalancedPerformanceEvaluator', 'WindowClassificationPerformanceEvaluator', 'WindowRegressionPerformanceEvaluator', 'ChangeDetectorLearner', 'ArffFileStream', 'ConceptDriftRealStream', 'ConceptDriftStream', 'CsvFileStream', 'FilteredStream', 'ImbalancedStream', 'ParquetFileStream', 'RecurrentConceptDriftStream', 'AddNoiseFilter', 'NormalisationFilter', 'ReplacingMissingValuesFilter', 'StandardisationFilter', 'AgrawalGenerator', 'AssetNegotiationGenerator', 'FriedmanGenerator', 'HyperplaneGenerator', 'HyperplaneGeneratorForRegression', 'LEDGenerator', 'LEDGeneratorDrift', 'MixedGenerator', 'Planes2DGenerator', 'RandomRBFGenerator', 'RandomRBFGeneratorDrift', 'RandomTreeGenerator', 'SEAGenerator', 'STAGGERGenerator', 'SineGenerator', 'WaveformGenerator', 'WaveformGeneratorDrift', 'AbruptChangeGenerator', 'GradualChangeGenerator', 'NoChangeGenerator', 'CacheShuffledStream', 'EvaluateConceptDrift', 'EvaluateInterleavedChunks', 'EvaluateInterleavedTestThenTrain', 'EvaluateModel', 'EvaluateModelRegression', 'EvaluatePeriodicHeldOutTest', 'EvaluatePrequential', 'EvaluatePrequentialCV', 'EvaluatePrequentialDelayed', 'EvaluatePrequentialDelayedCV', 'EvaluatePrequentialRegression', 'EvaluatePrequentialSemiSupervised', 'LearnModel', 'LearnModelRegression', 'MeasureStreamSpeed', 'WriteStreamToARFFFile']
def by_name() -> dict[str, Any]: ...
class SavedModel(moapy.learners.saved.SavedModel):
    'A model that moapy saved, which carries on from where it was. It is written file:PATH.'
    def __init__(self, *, file: str | PathLike[str] = '') -> None: ...
class NaiveBayes(moapy.learners.bayes.naive_bayes.NaiveBayes):
    "Bayes' rule, with the inputs taken as independent within each class."
    def __init__(self) -> None: ...
class GaussianNumericAttributeClassObserver(moapy.learners.observers.gaussian.GaussianNumericAttributeClassObserver):
    'Fits a normal distribution to each class of a numeric input, and offers evenly spaced thresholds.'
    def __init__(self, *, bins: int = 10) -> None: ...
class NominalAttributeClassObserver(moapy.learners.observers.nominal.NominalAttributeClassObserver):
    'Counts each label of a nominal input in each class.'
    def __init__(self) -> None: ...
class ADWINChangeDetector(moapy.detectors.adwin.ADWINChangeDetector):
    'Keeps the longest window of values whose mean has not changed, and reports when a cut raises that mean.'
    def __init__(self, *, delta: float = 0.002) -> None: ...
class CusumDM(moapy.detectors.mean_excess.CusumDM):
    'Finds a rise in the mean, by a sum of how far the values are above it that never falls below 0.'
    def __init__(self, *, min_instances: int = 30, delta: float = 0.005, threshold: float = 50.0) -> None: ...
class DDM(moapy.detectors.ddm.DDM):
    'Reports a change when the error rate is some standard deviations above the lowest that it has been.'
    def __init__(self, *, min_instances: int = 30, warning_level: float = 2.0, change_level: float = 3.0) -> None: ...
class EDDM(moapy.detectors.eddm.EDDM):
    'Reports a change when errors come closer together than they did at their sparsest. An error is a value of 1.'
    def __init__(self) -> None: ...
class EWMAChartDM(moapy.detectors.ewma_chart.EWMAChartDM):
    'Reports a change when a moving average of the errors passes a limit that chance passes once in 400 values.'
    def __init__(self, *, min_instances: int = 30, step: float = 0.2) -> None: ...
class GeometricMovingAverageDM(moapy.detectors.mean_excess.GeometricMovingAverageDM):
    'Finds a rise in the mean, by a moving average of how far the values are above it.'
    def __init__(self, *, min_instances: int = 30, threshold: float = 1.0, alpha: float = 0.99) -> None: ...
class HDDM_A_Test(moapy.detectors.hddm.HDDM_A_Test):
    'Reports a change when the mean has risen since it was lowest. It suits abrupt changes.'
    def __init__(self, *, change_confidence: float = 0.001, warning_confidence: float = 0.005, sides: str = 'Two-sided') -> None: ...
class HDDM_W_Test(moapy.detectors.hddm.HDDM_W_Test):
    'Reports a change when a moving average has risen since it was lowest. It suits gradual changes.'
    def __init__(self, *, change_confidence: float = 0.001, warning_confidence: float = 0.005, step: float = 0.05, sides: str = 'One-sided') -> None: ...
class PageHinkleyDM(moapy.detectors.mean_excess.PageHinkleyDM):
    'Finds a rise in the mean, by a fading sum of how far the values are above it.'
    def __init__(self, *, min_instances: int = 30, delta: float = 0.005, threshold: float = 50.0, alpha: float = 0.9999) -> None: ...
class RDDM(moapy.detectors.ddm.RDDM):
    'DDM that stays alert in a long concept, by starting again from its latest values now and then.'
    def __init__(self, *, min_instances: int = 129, warning_level: float = 1.773, change_level: float = 2.258, longest_concept: int = 40000, kept_values: int = 7000, longest_warning: int = 1400) -> None: ...
class SEEDChangeDetector(moapy.detectors.seed.SEEDChangeDetector):
    'Keeps the values in blocks, and reports a change when the means before and after the end of a block differ.'
    def __init__(self, *, delta: float = 0.05, block_size: int = 32, tolerance: float = 0.01, growth: float = 0.8, joining_period: int = 75) -> None: ...
class STEPD(moapy.detectors.stepd.STEPD):
    'Tests whether the error rate of the latest values equals that of all before them.'
    def __init__(self, *, width: int = 30, change_significance: float = 0.003, warning_significance: float = 0.05) -> None: ...
class GiniSplitCriterion(moapy.learners.trees.criteria.GiniSplitCriterion):
    'The chance that two rows of the same branch have the same class.'
    def __init__(self) -> None: ...
class InfoGainSplitCriterion(moapy.learners.trees.criteria.InfoGainSplitCriterion):
    'The fall in the entropy of the class, in bits.'
    def __init__(self, *, min_branch_fraction: float = 0.01) -> None: ...
class SDRSplitCriterion(moapy.learners.trees.fimtdd.SDRSplitCriterion):
    'The same as VarianceReductionSplitCriterion, as in MOA, despite its name.'
    def __init__(self) -> None: ...
class VarianceReductionSplitCriterion(moapy.learners.trees.fimtdd.VarianceReductionSplitCriterion):
    "The fall in the target's variance, if each side has five rows."
    def __init__(self) -> None: ...
class DriftDetectionMethodClassifier(moapy.learners.drift.single_classifier.DriftDetectionMethodClassifier):
    "Watches a classifier's errors. A spare learns from the start of each warning, and takes over at a change."
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., detector: moapy.detectors.detector.ChangeDetector | str = ...) -> None: ...
class SingleClassifierDrift(moapy.learners.drift.single_classifier.SingleClassifierDrift):
    "Replaces a classifier when its errors show a change: MOA's other name for DriftDetectionMethodClassifier."
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., detector: moapy.detectors.detector.ChangeDetector | str = ...) -> None: ...
class AdaGrad(moapy.learners.functions.gradient_descent.AdaGrad):
    "SGD in which each weight's steps shrink as its gradients add up. For numbers the loss is always squared."
    def __init__(self, *, decay: float = 0.0, learning_rate: float = 0.01, loss: str = 'HINGE', epsilon: float = 1e-08) -> None: ...
class MajorityClass(moapy.learners.functions.majority_class.MajorityClass):
    'Predicts the class seen most often: a baseline.'
    def __init__(self) -> None: ...
class NoChange(moapy.learners.functions.no_change.NoChange):
    'Predicts the class seen last: the baseline for streams in which a class tends to stay.'
    def __init__(self) -> None: ...
class Perceptron(moapy.learners.functions.perceptron.Perceptron):
    'A sigmoid unit for each class, trained by gradient descent on its squared error.'
    def __init__(self, *, learning_ratio: float = 1.0, seed: int = 1) -> None: ...
class SGD(moapy.learners.functions.gradient_descent.SGD):
    'A linear model, trained by stochastic gradient descent. From a third class on, it has one for each class.'
    def __init__(self, *, decay: float = 0.0001, learning_rate: float = 0.0001, loss: str = 'HINGE') -> None: ...
class SGDMultiClass(moapy.learners.functions.gradient_descent.SGDMultiClass):
    'SGD with a linear model for each class from the start. The one with the highest output wins.'
    def __init__(self, *, decay: float = 0.0001, learning_rate: float = 0.0001, loss: str = 'HINGE') -> None: ...
class KNearestNeighbours(moapy.learners.lazy.knn.KNearestNeighbours):
    'Predicts from the nearest of the latest rows: their commonest class, or the mean or median of their targets.'
    def __init__(self, *, neighbours: int = 10, median: bool = False, width: int = 1000, search: str = 'LinearNN') -> None: ...
class AccuracyUpdatedEnsemble(moapy.learners.meta.accuracy_updated.AccuracyUpdatedEnsemble):
    'Members are weighed by their error on each chunk, a new one replaces the worst, and all learn the chunk.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., size: int = 10, max_bytes: int = 33554432, chunk_size: int = 500) -> None: ...
class AccuracyWeightedEnsemble(moapy.learners.meta.accuracy_weighted.AccuracyWeightedEnsemble):
    'Each chunk of rows trains a new member. All are weighed by their error on the latest chunk, and the best vote.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., voters: float = 15.0, kept: float = 30.0, chunk_size: int = 500, folds: int = 10, seed: int = 1) -> None: ...
class AdaptiveRandomForest(moapy.learners.meta.adaptive_random_forest.AdaptiveRandomForest):
    'A random forest of Hoeffding trees, each of which is replaced when its error rises.'
    def __init__(self, *, ensemble_size: int = 100, subspace_mode: str = 'Percentage (M * (m / 100))', subspace_size: int = 60, mean_weight: float = 6.0, drift_detector: moapy.detectors.detector.ChangeDetector | str = ..., warning_detector: moapy.detectors.detector.ChangeDetector | str = ..., no_drift_detection: bool = False, no_background_learner: bool = False, own_seeds: bool = False, tree: moapy.learners.trees.arf_hoeffding_tree.ARFHoeffdingTree | str = ..., jobs: int = 1, unweighted_vote: bool = False, seed: int = 1) -> None: ...
class AdaptiveRandomForestRegressor(moapy.learners.meta.adaptive_random_forest.AdaptiveRandomForestRegressor):
    'A random forest of regression trees, which predicts their mean, and replaces each when it drifts.'
    def __init__(self, *, ensemble_size: int = 100, subspace_mode: str = 'Percentage (M * (m / 100))', subspace_size: int = 60, mean_weight: float = 6.0, drift_detector: moapy.detectors.detector.ChangeDetector | str = ..., warning_detector: moapy.detectors.detector.ChangeDetector | str = ..., no_drift_detection: bool = False, no_background_learner: bool = False, own_seeds: bool = False, tree: moapy.learners.trees.arf_fimtdd.ARFFIMTDD | str = ..., seed: int = 1) -> None: ...
class DynamicWeightedMajority(moapy.learners.meta.dynamic_weighted_majority.DynamicWeightedMajority):
    'Members vote by weight. Once a period, those that err lose weight, and a new one joins if the vote was wrong.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., period: int = 50, penalty: float = 0.5, least_weight: float = 0.01, most_members: int = 2147483647) -> None: ...
class LearnNSE(moapy.learners.meta.learn_nse.LearnNSE):
    'Trains a member on each chunk of rows, and weighs it by its errors since, above all where the ensemble errs.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., period: int = 250, slope: float = 0.5, midpoint: float = 10.0, most_members: int = 15, pruning: str = 'NO') -> None: ...
class LeveragingBag(moapy.learners.meta.adwin_bagging.LeveragingBag):
    'Bagging with ADWIN and more randomness: larger weights, and perhaps random output codes.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., ensemble_size: int = 10, mean_weight: float = 6.0, delta: float = 0.002, output_codes: bool = False, variant: str = 'LeveragingBag', seed: int = 1) -> None: ...
class OnlineAccuracyUpdatedEnsemble(moapy.learners.meta.accuracy_updated.OnlineAccuracyUpdatedEnsemble):
    'Members learn each row and are weighed by their error in a window. Each window, a new one replaces the worst.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., size: int = 10, max_bytes: int = 33554432, width: float = 500.0, verbose: bool = False, linear: bool = False) -> None: ...
class OzaBag(moapy.learners.meta.oza_bag.OzaBag):
    'Online bagging: each member learns each row a Poisson(1) number of times, and all vote.'
    def __init__(self, *, base_learner: moapy.learners.learner.Learner | str = ..., ensemble_size: int = 10, seed: int = 1) -> None: ...
class OzaBagASHT(moapy.learners.meta.oza_bag_asht.OzaBagASHT):
    'Online bagging of trees, each with room for twice as many tests as the last. Small ones adapt sooner.'
    def __init__(self, *, ensemble_size: int = 10, first_size: int = 1, weighted: bool = False, reset_trees: bool = False, base_learner: moapy.learners.trees.as_hoeffding_tree.ASHoeffdingTree | str = ..., seed: int = 1) -> None: ...
class OzaBagAdwin(moapy.learners.meta.adwin_bagging.OzaBagAdwin):
    'Online bagging that resets its worst member whenever ADWIN finds that the error of any has risen.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., ensemble_size: int = 10, seed: int = 1) -> None: ...
class OzaBoost(moapy.learners.meta.oza_boost.OzaBoost):
    'Online boosting: a row weighs more for the next member if the last one got it wrong.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., ensemble_size: int = 10, pure: bool = False, seed: int = 1) -> None: ...
class OzaBoostAdwin(moapy.learners.meta.oza_boost.OzaBoostAdwin):
    'Online boosting that resets its worst member whenever ADWIN finds that the error of any has risen.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., ensemble_size: int = 10, pure: bool = False, seed: int = 1, delta: float = 0.002, output_codes: bool = False, samme: bool = False) -> None: ...
class StreamingRandomPatches(moapy.learners.meta.streaming_random_patches.StreamingRandomPatches):
    'An ensemble of any classifier, each member with inputs and weights of its own, and replaced when it drifts.'
    def __init__(self, *, ensemble_size: int = 100, subspace_mode: str = 'Percentage (M * (m / 100))', subspace_size: int = 60, mean_weight: float = 6.0, drift_detector: moapy.detectors.detector.ChangeDetector | str = ..., warning_detector: moapy.detectors.detector.ChangeDetector | str = ..., no_drift_detection: bool = False, no_background_learner: bool = False, base_learner: moapy.learners.learner.Classifier | str = ..., method: str = 'Random Patches', unweighted_vote: bool = False, seed: int = 1) -> None: ...
class TemporallyAugmentedClassifier(moapy.learners.meta.temporally_augmented.TemporallyAugmentedClassifier):
    'Gives a classifier the classes of the latest rows as further inputs, for streams in which classes persist.'
    def __init__(self, *, base_learner: moapy.learners.learner.Classifier | str = ..., old_labels: int = 1, own_predictions: bool = False) -> None: ...
class AMRulesRegressor(moapy.learners.rules.amrules.AMRulesRegressor):
    'Adaptive model rules: if-then rules, each with a mean or a linear model.'
    def __init__(self, *, verbosity: int = 1, feature_ranking: moapy.learners.rules.expansion_parts.NoFeatureRanking | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, grace_period: int = 200, predictor: moapy.learners.rules.predictors.RulePredictor | str = ..., unordered: bool = False, drop_old_rule: bool = False, change_detector: moapy.detectors.detector.ChangeDetector | str = ..., anomaly_detector: moapy.learners.rules.anomalies.AnomalyDetector | str = ..., criterion: moapy.learners.rules.expansion_parts.RuleCriterion | str = ..., error: moapy.learners.rules.errors.ErrorMeasure | str = ..., vote: moapy.learners.rules.votes.Vote | str = ..., numeric_observer: moapy.learners.rules.expansion_parts.MultiLabelBSTree | str = ..., nominal_observer: moapy.learners.rules.expansion_parts.MultiLabelNominalAttributeObserver | str = ..., output_selector: moapy.learners.rules.expansion_parts.SelectAllOutputs | str = ..., input_selector: moapy.learners.rules.expansion_parts.InputSelector | str = ..., max_bytes: int = 33554432, seed: int = 1) -> None: ...
class AnomalinessRatioScore(moapy.learners.rules.anomalies.AnomalinessRatioScore):
    'A row is an anomaly if many of its inputs are unlikely.'
    def __init__(self, *, min_instances: int = 30, share: float = 0.5, certainty: float = 0.9, bound: moapy.learners.rules.anomalies.TailBound | str = ...) -> None: ...
class NoAnomalyDetection(moapy.learners.rules.anomalies.NoAnomalyDetection):
    'Finds every row ordinary.'
    def __init__(self) -> None: ...
class OddsRatioScore(moapy.learners.rules.anomalies.OddsRatioScore):
    'A row is an anomaly if the mean log-odds of its inputs being ordinary is low.'
    def __init__(self, *, min_instances: int = 30, threshold: float = -0.75, bound: moapy.learners.rules.anomalies.TailBound | str = ...) -> None: ...
class CantellisInequality(moapy.learners.rules.anomalies.CantellisInequality):
    'At most 2 / (1 + k^2) of any distribution lies k deviations or more from its mean.'
    def __init__(self) -> None: ...
class ChebyshevInequality(moapy.learners.rules.anomalies.ChebyshevInequality):
    'At most 1 / k^2 of any distribution lies k deviations or more from its mean.'
    def __init__(self) -> None: ...
class GaussInequality(moapy.learners.rules.anomalies.GaussInequality):
    'A tighter bound on the tails, for a distribution with one peak.'
    def __init__(self) -> None: ...
class NoChangeDetection(moapy.detectors.detector.NoChangeDetection):
    'Never finds a change.'
    def __init__(self) -> None: ...
class NoFeatureRanking(moapy.learners.rules.expansion_parts.NoFeatureRanking):
    'Inputs are not ranked.'
    def __init__(self) -> None: ...
class FadingTargetMean(moapy.learners.rules.target_mean.FadingTargetMean):
    'Predicts a mean of the targets in which older ones count less and less.'
    def __init__(self, *, error_fading: float = 0.99, fading: float = 0.99) -> None: ...
class PerceptronRegressor(moapy.learners.rules.perceptron.Perceptron):
    'A linear model of the standardised numeric inputs, trained by gradient descent.'
    def __init__(self, *, constant_rate: bool = False, learning_ratio: float = 0.025, decay: float = 0.001, error_fading: float = 0.99, seed: int = 1) -> None: ...
class TargetMean(moapy.learners.rules.target_mean.TargetMean):
    'Predicts the mean of the targets so far: a baseline.'
    def __init__(self, *, error_fading: float = 0.99) -> None: ...
class RandomAMRules(moapy.learners.rules.random_amrules.RandomAMRules):
    'An ensemble of rule sets, in which each rule draws the inputs that its next condition may test.'
    def __init__(self, *, verbosity: int = 1, feature_ranking: moapy.learners.rules.expansion_parts.NoFeatureRanking | str = ..., base_learner: moapy.learners.rules.amrules.AMRulesMultiTargetRegressor | str = ..., ensemble_size: int = 10, percent_of_inputs: float = 63.2, bagging: bool = False, vote: moapy.learners.rules.votes.Vote | str = ..., vote_error: str = 'Overall (Static)', seed: int = 1, error: moapy.learners.rules.errors.ErrorMeasure | str = ...) -> None: ...
class AMRulesMultiTargetRegressor(moapy.learners.rules.amrules.AMRulesMultiTargetRegressor):
    'The rules of rules.AMRulesRegressor, as a member of RandomAMRules. Here they have one target.'
    def __init__(self, *, verbosity: int = 1, feature_ranking: moapy.learners.rules.expansion_parts.NoFeatureRanking | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, grace_period: int = 200, predictor: moapy.learners.rules.predictors.RulePredictor | str = ..., unordered: bool = False, drop_old_rule: bool = False, change_detector: moapy.detectors.detector.ChangeDetector | str = ..., anomaly_detector: moapy.learners.rules.anomalies.AnomalyDetector | str = ..., criterion: moapy.learners.rules.expansion_parts.RuleCriterion | str = ..., error: moapy.learners.rules.errors.ErrorMeasure | str = ..., vote: moapy.learners.rules.votes.Vote | str = ..., numeric_observer: moapy.learners.rules.expansion_parts.MultiLabelBSTree | str = ..., nominal_observer: moapy.learners.rules.expansion_parts.MultiLabelNominalAttributeObserver | str = ..., output_selector: moapy.learners.rules.expansion_parts.SelectAllOutputs | str = ..., input_selector: moapy.learners.rules.expansion_parts.InputSelector | str = ..., max_bytes: int = 33554432, seed: int = 1) -> None: ...
class MultiLabelBSTree(moapy.learners.rules.expansion_parts.MultiLabelBSTree):
    'Offers the first distinct values of a numeric input as thresholds.'
    def __init__(self, *, more_values: int = 50) -> None: ...
class MultiLabelNominalAttributeObserver(moapy.learners.rules.expansion_parts.MultiLabelNominalAttributeObserver):
    'Offers each label of a nominal input.'
    def __init__(self, *, add_undeclared: bool = False) -> None: ...
class MultiTargetVarianceRatio(moapy.learners.rules.expansion_parts.MultiTargetVarianceRatio):
    "The share of the target's variance that a condition explains, if each side has 5% of the rows."
    def __init__(self) -> None: ...
class FirstHitVoteMultiLabel(moapy.learners.rules.votes.FirstHitVoteMultiLabel):
    'The first prediction alone.'
    def __init__(self) -> None: ...
class InverseErrorWeightedVoteMultiLabel(moapy.learners.rules.votes.InverseErrorWeightedVoteMultiLabel):
    "The mean, with each prediction weighted by one over its maker's error."
    def __init__(self) -> None: ...
class UniformWeightedVoteMultiLabel(moapy.learners.rules.votes.UniformWeightedVoteMultiLabel):
    'The plain mean.'
    def __init__(self) -> None: ...
class MeanAbsoluteDeviationMT(moapy.learners.rules.errors.MeanAbsoluteDeviationMT):
    'The fading mean of the absolute error.'
    def __init__(self, *, fading: float = 0.99) -> None: ...
class RelativeMeanAbsoluteDeviationMT(moapy.learners.rules.errors.RelativeMeanAbsoluteDeviationMT):
    "The fading absolute error, over the predictions' distance from the mean target."
    def __init__(self, *, fading: float = 0.99) -> None: ...
class RelativeRootMeanSquaredErrorMT(moapy.learners.rules.errors.RelativeRootMeanSquaredErrorMT):
    "The root of the fading squared error, over the predictions' squared distance from the mean target."
    def __init__(self, *, fading: float = 0.99) -> None: ...
class RootMeanSquaredErrorMT(moapy.learners.rules.errors.RootMeanSquaredErrorMT):
    'The root of the fading mean of the squared error.'
    def __init__(self, *, fading: float = 0.99) -> None: ...
class AdaptiveMultiTargetRegressor(moapy.learners.rules.predictors.AdaptiveMultiTargetRegressor):
    'A rule trains two predictors, and uses the one whose error is lower.'
    def __init__(self, *, first: moapy.learners.rules.predictors.SinglePredictor | str = ..., second: moapy.learners.rules.predictors.SinglePredictor | str = ..., error: moapy.learners.rules.errors.ErrorMeasure | str = ..., seed: int = 1) -> None: ...
class MultiTargetMeanRegressor(moapy.learners.rules.predictors.MultiTargetMeanRegressor):
    'A rule predicts the mean of its targets.'
    def __init__(self, *, function: moapy.learners.rules.target_mean.TargetMean | str = ..., seed: int = 1) -> None: ...
class MultiTargetPerceptronRegressor(moapy.learners.rules.predictors.MultiTargetPerceptronRegressor):
    'A rule predicts by a linear model.'
    def __init__(self, *, function: moapy.learners.rules.perceptron.Perceptron | str = ..., seed: int = 1) -> None: ...
class MeritThreshold(moapy.learners.rules.expansion_parts.MeritThreshold):
    'Until it next expands, a rule drops the inputs that are far worse than its best. Two always stay.'
    def __init__(self, *, share: float = 0.1) -> None: ...
class SelectAllInputs(moapy.learners.rules.expansion_parts.SelectAllInputs):
    'A rule keeps watching all its inputs.'
    def __init__(self) -> None: ...
class SelectAllOutputs(moapy.learners.rules.expansion_parts.SelectAllOutputs):
    'A rule keeps predicting the target.'
    def __init__(self) -> None: ...
class CoTrainingRegressor(moapy.learners.semisupervised.co_training.CoTrainingRegressor):
    'Two regressors on different inputs, which teach each other the unlabelled rows that they agree on.'
    def __init__(self, *, base_learner: moapy.learners.learner.Regressor | str = ..., overlap: float = 50.0, threshold: float = 0.001, seed: int = 1) -> None: ...
class SelfTrainingRegressor(moapy.learners.semisupervised.self_training.SelfTrainingRegressor):
    'Trains a regressor on its own prediction for every unlabelled row.'
    def __init__(self, *, base_learner: moapy.learners.learner.Regressor | str = ...) -> None: ...
class ARFFIMTDD(moapy.learners.trees.arf_fimtdd.ARFFIMTDD):
    'FIMTDD for forests: each leaf draws the few inputs that it may split on, and predicts its mean.'
    def __init__(self, *, split_criterion: moapy.learners.trees.fimtdd.VarianceReductionSplitCriterion | str = ..., grace_period: int = 200, split_confidence: float = 1e-07, tie_threshold: float = 0.05, tolerated_drift: float = 0.005, drift_threshold: int = 50, loss_fading: float = 0.995, contest_period: int = 150, longest_contest: int = 1500, learning_ratio: float = 0.02, decay: float = 0.001, constant_rate: bool = False, max_bytes: int = 8388608, subspace_size: int = 2, seed: int = 1) -> None: ...
class ARFHoeffdingTree(moapy.learners.trees.arf_hoeffding_tree.ARFHoeffdingTree):
    'A Hoeffding tree in which each leaf draws the few inputs that it looks at.'
    def __init__(self, *, max_bytes: int = 33554432, numeric_observer: moapy.learners.observers.gaussian.NumericObserver | str = ..., nominal_observer: moapy.learners.observers.nominal.NominalObserver | str = ..., memory_estimate_period: int = 1000000, grace_period: int = 200, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, binary_splits: bool = False, stop_at_memory_limit: bool = False, no_pre_prune: bool = False, leaf_prediction: str = 'NBAdaptive', bayes_threshold: int = 0, subspace_size: int = 2, seed: int = 1) -> None: ...
class ASHoeffdingTree(moapy.learners.trees.as_hoeffding_tree.ASHoeffdingTree):
    'A Hoeffding tree of limited size, which keeps only the branch that the latest row took once it is full.'
    def __init__(self, *, max_bytes: int = 33554432, numeric_observer: moapy.learners.observers.gaussian.NumericObserver | str = ..., nominal_observer: moapy.learners.observers.nominal.NominalObserver | str = ..., memory_estimate_period: int = 1000000, grace_period: int = 200, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, binary_splits: bool = False, stop_at_memory_limit: bool = False, no_pre_prune: bool = False, leaf_prediction: str = 'NBAdaptive', bayes_threshold: int = 0, remove_poor_inputs: bool = False) -> None: ...
class DecisionStump(moapy.learners.trees.decision_stump.DecisionStump):
    'A tree of one test, which is chosen anew at intervals from all the rows so far.'
    def __init__(self, *, grace_period: int = 1000, binary_splits: bool = False, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ...) -> None: ...
class EFDT(moapy.learners.trees.efdt.EFDT):
    'The Extremely Fast Decision Tree: it splits as soon as some split is of use, and changes the test later.'
    def __init__(self, *, max_bytes: int = 33554432, numeric_observer: moapy.learners.observers.gaussian.NumericObserver | str = ..., nominal_observer: moapy.learners.observers.nominal.NominalObserver | str = ..., memory_estimate_period: int = 1000000, grace_period: int = 200, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, binary_splits: bool = False, stop_at_memory_limit: bool = False, no_pre_prune: bool = False, leaf_prediction: str = 'NBAdaptive', bayes_threshold: int = 0, remove_poor_inputs: bool = False, revision_period: int = 2000) -> None: ...
class FIMTDD(moapy.learners.trees.fimtdd.FIMTDD):
    'A regression tree with linear models in its leaves, which regrows the parts whose error rises.'
    def __init__(self, *, split_criterion: moapy.learners.trees.fimtdd.VarianceReductionSplitCriterion | str = ..., grace_period: int = 200, split_confidence: float = 1e-07, tie_threshold: float = 0.05, tolerated_drift: float = 0.005, drift_threshold: int = 50, loss_fading: float = 0.995, contest_period: int = 150, longest_contest: int = 1500, learning_ratio: float = 0.02, decay: float = 0.001, constant_rate: bool = False, max_bytes: int = 33554432, means_only: bool = False, seed: int = 1) -> None: ...
class HoeffdingAdaptiveTree(moapy.learners.trees.hoeffding_adaptive_tree.HoeffdingAdaptiveTree):
    'A Hoeffding tree that replaces the subtrees whose error rises.'
    def __init__(self, *, max_bytes: int = 33554432, numeric_observer: moapy.learners.observers.gaussian.NumericObserver | str = ..., nominal_observer: moapy.learners.observers.nominal.NominalObserver | str = ..., memory_estimate_period: int = 1000000, grace_period: int = 200, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, binary_splits: bool = False, stop_at_memory_limit: bool = False, no_pre_prune: bool = False, leaf_prediction: str = 'NBAdaptive', bayes_threshold: int = 0, remove_poor_inputs: bool = False, seed: int = 1) -> None: ...
class HoeffdingTree(moapy.learners.trees.hoeffding_tree.HoeffdingTree):
    'A decision tree that splits a leaf once enough rows show which input is best.'
    def __init__(self, *, max_bytes: int = 33554432, numeric_observer: moapy.learners.observers.gaussian.NumericObserver | str = ..., nominal_observer: moapy.learners.observers.nominal.NominalObserver | str = ..., memory_estimate_period: int = 1000000, grace_period: int = 200, split_criterion: moapy.learners.trees.criteria.SplitCriterion | str = ..., split_confidence: float = 1e-07, tie_threshold: float = 0.05, binary_splits: bool = False, stop_at_memory_limit: bool = False, no_pre_prune: bool = False, leaf_prediction: str = 'NBAdaptive', bayes_threshold: int = 0, remove_poor_inputs: bool = False) -> None: ...
class AdwinClassificationPerformanceEvaluator(moapy.evaluation.classification.AdwinClassificationPerformanceEvaluator):
    'Accuracy and kappas over windows that grow while a score is steady, and shrink when it changes.'
    def __init__(self, *, averages: bool = False, precision_per_class: bool = False, recall_per_class: bool = False, f1_per_class: bool = False) -> None: ...
class BasicAUCImbalancedPerformanceEvaluator(moapy.evaluation.imbalanced.BasicAUCImbalancedPerformanceEvaluator):
    'Scores for two imbalanced classes over all rows so far. The second class is the positive one.'
    def __init__(self, *, ranks: bool = False) -> None: ...
class BasicClassificationPerformanceEvaluator(moapy.evaluation.classification.BasicClassificationPerformanceEvaluator):
    'Accuracy and kappas over all rows so far.'
    def __init__(self, *, averages: bool = False, precision_per_class: bool = False, recall_per_class: bool = False, f1_per_class: bool = False) -> None: ...
class BasicConceptDriftPerformanceEvaluator(moapy.evaluation.changes.BasicConceptDriftPerformanceEvaluator):
    "Counts of true and detected changes, the delay between them, and the error of the detector's estimate."
    def __init__(self) -> None: ...
class BasicRegressionPerformanceEvaluator(moapy.evaluation.regression.BasicRegressionPerformanceEvaluator):
    'Errors over all rows so far.'
    def __init__(self) -> None: ...
class EWMAClassificationPerformanceEvaluator(moapy.evaluation.classification.EWMAClassificationPerformanceEvaluator):
    'Accuracy and kappas as exponentially weighted moving averages, which start from 0.'
    def __init__(self, *, averages: bool = False, precision_per_class: bool = False, recall_per_class: bool = False, f1_per_class: bool = False, alpha: float = 0.01) -> None: ...
class FadingFactorClassificationPerformanceEvaluator(moapy.evaluation.classification.FadingFactorClassificationPerformanceEvaluator):
    'Accuracy and kappas in which older rows count less and less.'
    def __init__(self, *, averages: bool = False, precision_per_class: bool = False, recall_per_class: bool = False, f1_per_class: bool = False, alpha: float = 0.999) -> None: ...
class WindowAUCImbalancedPerformanceEvaluator(moapy.evaluation.imbalanced.WindowAUCImbalancedPerformanceEvaluator):
    'AUC and other scores for two imbalanced classes, over the latest rows. The second class is the positive one.'
    def __init__(self, *, width: int = 500) -> None: ...
class WindowClassificationPerformanceEvaluator(moapy.evaluation.classification.WindowClassificationPerformanceEvaluator):
    'Accuracy and kappas over the latest rows.'
    def __init__(self, *, averages: bool = False, precision_per_class: bool = False, recall_per_class: bool = False, f1_per_class: bool = False, width: int = 1000) -> None: ...
class WindowRegressionPerformanceEvaluator(moapy.evaluation.regression.WindowRegressionPerformanceEvaluator):
    'Errors over the latest rows. The counts are over all rows.'
    def __init__(self, *, width: int = 1000) -> None: ...
class ChangeDetectorLearner(moapy.learners.drift.change_detector.ChangeDetectorLearner):
    'Gives the first input of each row to a change detector, and predicts what that reports.'
    def __init__(self, *, detector: moapy.detectors.detector.ChangeDetector | str = ...) -> None: ...
class ArffFileStream(moapy.streams.files.ArffFileStream):
    'The rows of an ARFF file, plain or compressed, read as they are needed.'
    def __init__(self, *, file: str | PathLike[str] = '', class_index: int | str = -1, ignore: Sequence[Any] = ...) -> None: ...
class ConceptDriftRealStream(moapy.streams.drift.side_by_side.ConceptDriftRealStream):
    'Passes from one stream to another that has other inputs. A row holds the inputs of both.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., drift_stream: moapy.streams.stream.Stream | str = ..., angle: float = 0.0, position: int = 0, width: int = 1000, seed: int = 1) -> None: ...
class ConceptDriftStream(moapy.streams.drift.interleaved.ConceptDriftStream):
    "Passes from one stream to another: the chance that a row is the second's rises along a sigmoid."
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., drift_stream: moapy.streams.stream.Stream | str = ..., angle: float = 0.0, position: int = 0, width: int = 1000, seed: int = 1) -> None: ...
class CsvFileStream(moapy.streams.files.CsvFileStream):
    'The rows of a CSV file, plain or compressed, however a spreadsheet or a script saved it.'
    def __init__(self, *, file: str | PathLike[str] = '', class_index: int | str = -1, ignore: Sequence[Any] = ..., labelled: Sequence[Any] = ..., target_kind: str = 'auto', date_pattern: str = '', separator: str = 'auto', decimal_mark: str = 'auto', header: str = 'auto', quote: str = 'auto', missing: Sequence[Any] = ...) -> None: ...
class FilteredStream(moapy.streams.filters.filtered.FilteredStream):
    'The rows of another stream, passed through a filter. Nest it to apply several.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., filter: moapy.streams.filters.filter.Filter | str = ...) -> None: ...
class ImbalancedStream(moapy.streams.imbalanced.ImbalancedStream):
    'Draws a class by the given shares, and gives the next row of that class from another stream.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., shares: str = '0.9;0.1', seed: int = 1) -> None: ...
class ParquetFileStream(moapy.streams.files.ParquetFileStream):
    'The rows of a Parquet file, or of a folder of them, with the types that it gives. MOA has no such stream.'
    def __init__(self, *, file: str | PathLike[str] = '', class_index: int | str = -1, ignore: Sequence[Any] = ..., labelled: Sequence[Any] = ..., target_kind: str = 'auto', date_pattern: str = '') -> None: ...
class RecurrentConceptDriftStream(moapy.streams.drift.interleaved.RecurrentConceptDriftStream):
    'Passes from one stream to another and back, several times. It ends when the stream whose turn it is does.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., drift_stream: moapy.streams.stream.Stream | str = ..., angle: float = 0.0, position: int = 0, width: int = 1000, seed: int = 1, stay: int = 100, pause: int = 200, visits: int = 4) -> None: ...
class AddNoiseFilter(moapy.streams.filters.noise.AddNoiseFilter):
    'Adds normal noise to each number, and now and then swaps a label for another that has occurred.'
    def __init__(self, *, seed: int = 1, input_noise: float = 0.1, target_noise: float = 0.1) -> None: ...
class NormalisationFilter(moapy.streams.filters.scaling.NormalisationFilter):
    'Scales each numeric input to run from 0 to 1, between its lowest and highest values so far.'
    def __init__(self) -> None: ...
class ReplacingMissingValuesFilter(moapy.streams.filters.missing.ReplacingMissingValuesFilter):
    'Fills in missing inputs from the rows so far. Choose how, with -s for numbers and -t for labels.'
    def __init__(self, *, for_numbers: str = 'Nothing', for_labels: str = 'Nothing', constant: float = 0.0) -> None: ...
class StandardisationFilter(moapy.streams.filters.scaling.StandardisationFilter):
    'Takes its mean so far from each numeric input, and divides by its standard deviation so far.'
    def __init__(self, *, algorithm: str = 'Naive', weight: float = 0.0) -> None: ...
class AgrawalGenerator(moapy.streams.generators.agrawal.AgrawalGenerator):
    'Applicants for a loan, with nine inputs, put into two groups by one of ten rules.'
    def __init__(self, *, function: int = 1, instance_seed: int = 1, balanced: bool = False, perturbation: float = 0.05) -> None: ...
class AssetNegotiationGenerator(moapy.streams.generators.asset_negotiation.AssetNegotiationGenerator):
    'Offers with five nominal inputs, labelled by whether an agent is interested. The two classes take turns.'
    def __init__(self, *, function: int = 1, noise: float = 0.05, instance_seed: int = 1) -> None: ...
class FriedmanGenerator(moapy.streams.generators.formulas.FriedmanGenerator):
    '10 sin(pi x1 x2) + 20 (x3 - 0.5)^2 + 10 x4 + 5 x5, of ten inputs that are uniform from 0 to 1.'
    def __init__(self, *, instance_seed: int = 1, noise: float = 1.0) -> None: ...
class HyperplaneGenerator(moapy.streams.generators.hyperplane.HyperplaneGenerator):
    'Uniformly random points, labelled by their side of a hyperplane that can turn.'
    def __init__(self, *, instance_seed: int = 1, classes: int = 2, inputs: int = 10, drifting_inputs: int = 2, drift: float = 0.0, noise_percent: int = 5, turn_percent: int = 10) -> None: ...
class HyperplaneGeneratorForRegression(moapy.streams.generators.hyperplane.HyperplaneGeneratorForRegression):
    'A hundred times a weighted sum of uniformly random inputs, whose weights can drift.'
    def __init__(self, *, instance_seed: int = 1, classes: int = 2, inputs: int = 10, drifting_inputs: int = 2, drift: float = 0.0, noise_percent: int = 5, turn_percent: int = 10) -> None: ...
class LEDGenerator(moapy.streams.generators.led.LEDGenerator):
    'The digit on a faulty display of seven segments, with 17 more inputs that do not matter.'
    def __init__(self, *, instance_seed: int = 1, noise_percent: int = 10, only_relevant: bool = False) -> None: ...
class LEDGeneratorDrift(moapy.streams.generators.led.LEDGeneratorDrift):
    "LEDGenerator's rows, with some segments swapped with inputs that do not matter: a concept to drift to."
    def __init__(self, *, instance_seed: int = 1, noise_percent: int = 10, only_relevant: bool = False, swapped: int = 1) -> None: ...
class MixedGenerator(moapy.streams.generators.sine.MixedGenerator):
    'Rows that are positive if two of these hold: v, w, and y < 0.5 + 0.3 sin 3 pi x. Function 2 is the opposite.'
    def __init__(self, *, function: int = 1, instance_seed: int = 1, balanced: bool = False) -> None: ...
class Planes2DGenerator(moapy.streams.generators.formulas.Planes2DGenerator):
    '3 + 3 x2 + 2 x3 + x4 where x1 is 1, and -3 + 3 x5 + 2 x6 + x7 where it is -1.'
    def __init__(self, *, instance_seed: int = 1, noise: float = 1.0) -> None: ...
class RandomRBFGenerator(moapy.streams.generators.random_rbf.RandomRBFGenerator):
    'Points scattered around random centres, each centre with a class.'
    def __init__(self, *, model_seed: int = 1, instance_seed: int = 1, classes: int = 2, inputs: int = 10, centroids: int = 50) -> None: ...
class RandomRBFGeneratorDrift(moapy.streams.generators.random_rbf.RandomRBFGeneratorDrift):
    "Points scattered around random centres, which move in straight lines and bounce off the unit cube's walls."
    def __init__(self, *, model_seed: int = 1, instance_seed: int = 1, classes: int = 2, inputs: int = 10, centroids: int = 50, speed: float = 0.0, moving: int = 50) -> None: ...
class RandomTreeGenerator(moapy.streams.generators.random_tree.RandomTreeGenerator):
    'Uniformly random inputs, labelled by a random decision tree.'
    def __init__(self, *, tree_seed: int = 1, instance_seed: int = 1, classes: int = 2, nominals: int = 5, numerics: int = 5, labels: int = 5, max_depth: int = 5, first_leaf_level: int = 3, leaf_fraction: float = 0.15) -> None: ...
class SEAGenerator(moapy.streams.generators.sea.SEAGenerator):
    'Three inputs from 0 to 10, labelled by whether the sum of the first two passes 8, 9, 7 or 9.5.'
    def __init__(self, *, function: int = 1, instance_seed: int = 1, balanced: bool = False, concept_rows: int = 0, noise_percent: int = 10) -> None: ...
class STAGGERGenerator(moapy.streams.generators.stagger.STAGGERGenerator):
    'Objects with a size, a colour and a shape. True are those small and red, green or round, or not small.'
    def __init__(self, *, function: int = 1, instance_seed: int = 1, balanced: bool = False) -> None: ...
class SineGenerator(moapy.streams.generators.sine.SineGenerator):
    'Points in the unit square, positive below y = sin x (function 1) or y = 0.5 + 0.3 sin 3 pi x (function 3).'
    def __init__(self, *, function: int = 1, instance_seed: int = 1, balanced: bool = False, only_relevant: bool = False) -> None: ...
class WaveformGenerator(moapy.streams.generators.waveform.WaveformGenerator):
    '21 noisy points on a blend of two triangular waves. The class says which two of the three they are.'
    def __init__(self, *, instance_seed: int = 1, add_noise: bool = False) -> None: ...
class WaveformGeneratorDrift(moapy.streams.generators.waveform.WaveformGeneratorDrift):
    "WaveformGenerator's rows, with two random runs of inputs swapped: a concept to drift to."
    def __init__(self, *, instance_seed: int = 1, add_noise: bool = False, swapped: int = 0) -> None: ...
class AbruptChangeGenerator(moapy.streams.generators.changes.AbruptChangeGenerator):
    'An error rate that jumps from 0.2 to 0.8 in the middle of each period, and back at its end.'
    def __init__(self, *, period: int = 500, instance_seed: int = 1, plain_rate: bool = False) -> None: ...
class GradualChangeGenerator(moapy.streams.generators.changes.GradualChangeGenerator):
    'An error rate of 0.2 that starts to climb steadily, up to 1.'
    def __init__(self, *, period: int = 500, slope: float = 0.001, instance_seed: int = 1, plain_rate: bool = False) -> None: ...
class NoChangeGenerator(moapy.streams.generators.changes.NoChangeGenerator):
    'An error rate that stays at 0.2.'
    def __init__(self, *, instance_seed: int = 1, plain_rate: bool = False, period: int = 500) -> None: ...
class CacheShuffledStream(moapy.streams.shuffled.CacheShuffledStream):
    'The first rows of a stream, held in memory and given in a random order.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., most_rows: int = 1000000, seed: int = 1) -> None: ...
class EvaluateConceptDrift(moapy.tasks.concept_drift.EvaluateConceptDrift):
    'Runs a change detector on values whose changes are known, and counts what it finds and how soon.'
    def __init__(self, *, learner: moapy.learners.drift.change_detector.DetectorLearner | str = ..., stream: moapy.streams.generators.changes.ChangeGenerator | str = ..., evaluator: moapy.evaluation.changes.ChangeEvaluator | str = ..., sample_frequency: int = 10, dump_file: str | PathLike[str] = '', instance_limit: int = 1000, time_limit: int = -1, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluateInterleavedChunks(moapy.tasks.chunks.EvaluateInterleavedChunks):
    'Tests a learner on a chunk of rows, and then trains it on that chunk. The first chunk is not tested.'
    def __init__(self, *, learner: moapy.learners.learner.Learner | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.evaluator.Evaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, chunk_size: int = 1000, max_memory: int = -1, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluateInterleavedTestThenTrain(moapy.tasks.prequential.EvaluateInterleavedTestThenTrain):
    'Tests a classifier on each row and then trains it on that row, scored by default over all rows.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, seed: int = 1, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluateModel(moapy.tasks.evaluate_model.EvaluateModel):
    'Tests a trained classifier on each row, and never trains it.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, instance_limit: int = 100000000, prediction_file: str | PathLike[str] = '', result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluateModelRegression(moapy.tasks.evaluate_model.EvaluateModelRegression):
    'Tests a trained regressor on each row, never trains it, and prints its scores at the end.'
    def __init__(self, *, learner: moapy.learners.learner.Regressor | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.regression.RegressionEvaluator | str = ..., instance_limit: int = 1000000, prediction_file: str | PathLike[str] = '', result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePeriodicHeldOutTest(moapy.tasks.held_out.EvaluatePeriodicHeldOutTest):
    'Trains a classifier on -f rows, tests it on -n others, and repeats.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', test_size: int = 1000000, train_size: int = 0, train_time: int = 36000, cache_test: bool = False, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequential(moapy.tasks.prequential.EvaluatePrequential):
    'Tests a classifier on each row and then trains it on that row, scored by default over a sliding window.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, prediction_file: str | PathLike[str] = '', width: int = 1000, alpha: float = 0.01, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequentialCV(moapy.tasks.folds.EvaluatePrequentialCV):
    'Tests several copies of a classifier on every row, and reports the mean and the deviation of their scores.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, folds: int = 10, method: str = 'Cross-Validation', seed: int = 1, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequentialDelayed(moapy.tasks.delayed.EvaluatePrequentialDelayed):
    'Tests a classifier on each row, and trains it on that row only some rows later, as when labels come late.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, prediction_file: str | PathLike[str] = '', width: int = 1000, alpha: float = 0.01, delay: int = 1000, initial_rows: int = 1000, train_on_initial: bool = False, in_batches: bool = False, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequentialDelayedCV(moapy.tasks.folds.EvaluatePrequentialDelayedCV):
    'EvaluatePrequentialCV in which each copy trains on a row only some rows after it was tested on it.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.classification.ClassifierEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, folds: int = 10, method: str = 'Cross-Validation', seed: int = 1, delay: int = 1000, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequentialRegression(moapy.tasks.prequential.EvaluatePrequentialRegression):
    'Tests a regressor on each row and then trains it on that row, scored by default over a sliding window.'
    def __init__(self, *, learner: moapy.learners.learner.Regressor | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.regression.RegressionEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, prediction_file: str | PathLike[str] = '', width: int = 1000, alpha: float = 0.01, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class EvaluatePrequentialSemiSupervised(moapy.tasks.semi_supervised.EvaluatePrequentialSemiSupervised):
    'Scores a regressor on each row after a labelled warm-up, and hides a share of the targets when it trains.'
    def __init__(self, *, learner: moapy.learners.learner.Regressor | str = ..., stream: moapy.streams.stream.Stream | str = ..., evaluator: moapy.evaluation.regression.RegressionEvaluator | str = ..., sample_frequency: int = 100000, dump_file: str | PathLike[str] = '', instance_limit: int = 100000000, time_limit: int = -1, memory_check_frequency: int = 100000, prediction_file: str | PathLike[str] = '', width: int = 1000, alpha: float = 0.01, unlabelled_percent: float = 50.0, warm_up_percent: float = 30.0, seed: int = 1, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class LearnModel(moapy.tasks.learn_model.LearnModel):
    'Trains a classifier, and prints it. It can stand in another task wherever a classifier does.'
    def __init__(self, *, learner: moapy.learners.learner.Classifier | str = ..., stream: moapy.streams.stream.Stream | str = ..., max_instances: int = 10000000, passes: int = 1, memory_check_frequency: int = 100000, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class LearnModelRegression(moapy.tasks.learn_model.LearnModelRegression):
    'Trains a regressor, and prints it. It can stand in another task wherever a regressor does.'
    def __init__(self, *, learner: moapy.learners.learner.Regressor | str = ..., stream: moapy.streams.stream.Stream | str = ..., max_instances: int = 10000000, passes: int = 1, memory_check_frequency: int = 100000, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class MeasureStreamSpeed(moapy.tasks.stream_speed.MeasureStreamSpeed):
    'Times how fast a stream gives its rows, on one thread. Opening it and compiling are left out.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., rows: int = 10000000, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
class WriteStreamToARFFFile(moapy.tasks.write_arff.WriteStreamToARFFFile):
    'Writes the rows of a stream to an ARFF file, gzipped if its name ends in .gz.'
    def __init__(self, *, stream: moapy.streams.stream.Stream | str = ..., file: str | PathLike[str] = '', max_instances: int = 10000000, no_header: bool = False, result_file: str | PathLike[str] = '', no_status: bool = False, no_result: bool = False, status_period: int = 100) -> None: ...
