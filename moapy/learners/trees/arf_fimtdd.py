from moapy.core.header import Header
from moapy.learners.trees.fimtdd import MEMORY_HELP, FimtddLearner
from moapy.learners.trees.fimtdd_model import FimtddModel
from moapy.options.kinds import Int


class ARFFIMTDD(FimtddLearner, name="trees.ARFFIMTDD"):
    """FIMTDD for forests: each leaf draws the few inputs that it may split on, and predicts its mean."""

    reference = "Gomes, Barddal, Boiko and Bifet, Adaptive random forests for data stream regression, ESANN 2018"

    subspace_size = Int(
        "subspaceSizeSize",
        "k",
        2,
        "Inputs that a leaf draws, or leaves out if negative. A forest's -m takes its place.",
    )
    max_bytes = Int("maxByteSize", "m", 8388608, MEMORY_HELP, 0).beyond_moa()
    learning_ratio = FimtddLearner.learning_ratio.without_effect()
    decay = FimtddLearner.decay.without_effect()
    constant_rate = FimtddLearner.constant_rate.without_effect()

    @classmethod
    def described_role(cls) -> str:
        return "a regressor for forests (ARFFIMTDD)"

    def is_linear(self) -> bool:
        return False

    def build(self, header: Header, seed: int) -> FimtddModel:
        inputs, size = len(header.inputs), self.subspace_size
        return self.model(header, seed, max(0, min(inputs + size if size < 0 else size, inputs)))
