"""The opening of the semi-supervised study's report: the question, the paper's figure, ours, and a verdict."""

import math
from collections.abc import Mapping

Case = tuple[str, int]
"""A data set, and which of the shares of unlabelled rows."""
Estimates = Mapping[Case, tuple[float, float]]
"""Percent less error, with the margin of its 95% interval."""

_LEAST_GAIN = 0.005  # a smaller one prints as 0.00
_QUESTION = (
    "The question: do unlabelled rows lower the error of Random AMRules, as Sousa and Gama (2017) find? Their measure "
    "is the MRER, the mean relative error reduction: the percentage by which the mean relative error (MRE) falls, "
    "against the same method with no unlabelled row used."
)
_PAPERS_FIGURE = (
    "The paper's figure: co-training has a small MRER above 0 in most cases, such as 3.85% on house16H. Self-training "
    "has one in few cases, and in none with more than half the rows unlabelled."
)


def answer(
    *, papers: Mapping[Case, float], co_training: Estimates, co_training_absolute: Estimates, self_training: Estimates
) -> list[str]:
    above_zero = sum(gain >= _LEAST_GAIN for gain in papers.values())
    ours = (
        f"Ours, in {len(papers)} cases of a data set and a share unlabelled: by the paper's formula, co-training's "
        f"MRER is above 0 in {above_zero}. With its setting chosen on other seeds, co-training {_tally(co_training)}. "
        f"Self-training {_tally(self_training)}. A change counts if its 95% interval leaves out 0."
    )
    return [
        _QUESTION,
        _PAPERS_FIGURE,
        ours,
        f"The verdict: {_verdict(co_training, co_training_absolute, self_training)}",
    ]


def _verdict(co_training: Estimates, absolute: Estimates, self_training: Estimates) -> str:
    if all(math.isnan(margin) for _, margin in co_training.values()):
        return "there are too few seeds to tell."
    misleading = [case for case in _gains(co_training) if case in _losses(absolute)]
    gains = [case for case in _gains(co_training) if case not in misleading]
    verdict = f"co-training {_extent(gains, len(co_training))}."
    if misleading:
        verdict += f" On {_sets(misleading)} it lowers the MRE but raises the mean absolute error, which is no gain."
    return f"{verdict} Self-training {_extent(_gains(self_training), len(self_training))}."


def _extent(gains: list[Case], cases: int) -> str:
    if 2 * len(gains) > cases:
        return "helps in most cases"
    return f"helps only on {_sets(gains)}, in {len(gains)} of the {cases} cases" if gains else "does not help"


def _tally(estimates: Estimates) -> str:
    return f"lowers the MRE in {len(_gains(estimates))} and raises it in {len(_losses(estimates))}"


def _gains(estimates: Estimates) -> list[Case]:
    return [case for case, (mean, margin) in estimates.items() if mean > margin]


def _losses(estimates: Estimates) -> list[Case]:
    return [case for case, (mean, margin) in estimates.items() if mean < -margin]


def _sets(cases: list[Case]) -> str:
    return " and ".join(dict.fromkeys(name for name, _ in cases))
