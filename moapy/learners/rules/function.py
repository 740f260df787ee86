"""What predicts inside a rule."""

from moapy.learners.regression_model import RegressionModel

FUNCTIONS = "moa.classifiers.rules.functions"


class FunctionModel(RegressionModel):
    """It estimates 0 until it is trained."""

    def reseed(self, seed: int) -> None:
        """Set the seed of anything that is yet to be drawn."""

    def narrow(self) -> None:
        """Get ready for a part of the rows seen so far: keep the prediction, but let new rows outweigh the old."""
