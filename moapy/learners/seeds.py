"""A seed option for each learner that draws numbers and has none in MOA, where only one task can seed it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from moapy.options.kinds import Int

DEFAULT_SEED = 1
_DRAW_NUMBERS = {
    "functions.Perceptron",
    "meta.AccuracyWeightedEnsemble",
    "meta.AdaptiveRandomForest",
    "meta.AdaptiveRandomForestRegressor",
    "meta.LeveragingBag",
    "meta.OzaBag",
    "meta.OzaBagASHT",
    "meta.OzaBagAdwin",
    "meta.OzaBoost",
    "meta.OzaBoostAdwin",
    "meta.StreamingRandomPatches",
    "trees.ARFFIMTDD",
    "trees.ARFHoeffdingTree",
    "trees.FIMTDD",
    "trees.HoeffdingAdaptiveTree",
}


class AddedSeed(Int):
    """An option that MOA would refuse."""


def has_added_seed(component: object) -> bool:
    return isinstance(getattr(type(component), "seed", None), AddedSeed)


def add_seed_option(learner: Any, name: str) -> None:
    """Give the class its option, if it needs one. A compiled plugin may draw numbers, so it gets one too."""
    is_plugin = "build" in vars(learner) and not learner.__module__.startswith("moapy.")
    if (name in _DRAW_NUMBERS or is_plugin) and not hasattr(learner, "seed"):
        taken = {getattr(value, "letter", "") for base in learner.__mro__ for value in vars(base).values()}
        letter = next(letter for letter in "rZYX" if letter not in taken)
        learner.seed = AddedSeed("randomSeed", letter, DEFAULT_SEED, "Seed of its draws.").beyond_moa()
        learner.seed.__set_name__(learner, "seed")
    if isinstance(getattr(learner, "seed", None), AddedSeed):
        learner.build = _preferring_own_seed(learner.build)


def _preferring_own_seed(build: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(build)
    def seeded_build(self: Any, header: Any, seed: int) -> Any:
        return build(self, header, seed if self.seed == DEFAULT_SEED else self.seed)

    return seeded_build
