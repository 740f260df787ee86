"""What the regressors that learn from unlabelled rows share."""

from moapy.learners.learner import Regressor
from moapy.learners.rules.random_amrules import RandomAMRules
from moapy.options.kinds import Part

UNLABELLED_USED = "unlabelled instances used"


class SemiSupervisedRegressor(Regressor):
    reference = (
        "Sousa and Gama, Comparison between co-training and self-training for single-target regression in data "
        "streams using AMRules, 2017"
    )

    base_learner = Part("baseLearner", "l", Regressor, RandomAMRules(), "The regressor that is trained.")
