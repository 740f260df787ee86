"""The part of a report that ranks methods and tests their differences."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from moapy.core.arrays import Floats
from moapy.experiments.reports.document import Block, Figure, RankDiagram, Table, p_text
from moapy.experiments.reports.statistics import ALPHA, Ranks, holm_corrected

_MOST_FOR_ALL_PAIRS, _MOST_RANKED = 10, 40


def blocks(scores: Floats, methods: Sequence[str], units: str) -> list[Block]:
    """`scores` has a row for each of the units and a column for each method. Higher is better."""
    ranks = Ranks(scores)
    order = [int(i) for i in np.argsort(ranks.means, kind="stable")]
    rows = [
        [methods[i], f"{ranks.means[i]:.2f}", str(np.sum(ranks.ranks[:, i] == ranks.ranks.min(axis=1)))] for i in order
    ]
    table = Table(f"Ranks over {len(scores)} {units}; 1 is the best.", ("learner", "mean rank", "times best"), rows)
    found: list[Block] = []
    if len(methods) > 2:
        statistic, p = ranks.friedman()
        verdict = "The learners differ." if p < ALPHA else "It finds no difference, so read the pairs with caution."
        chance = f"p {p_text(p)}" if p_text(p).startswith("<") else f"p = {p_text(p)}"
        found.append(f"Friedman's test: χ²({len(methods) - 1}) = {statistic:.2f}, {chance}. {verdict}")
    if len(methods) > _MOST_RANKED:
        return [*found, table]
    diagram = RankDiagram({methods[i]: float(ranks.means[i]) for i in order}, ranks.critical_difference())
    caption = f"Mean ranks. A bar joins learners that Nemenyi's test does not tell apart at the {ALPHA} level."
    return [*found, Figure("critical-difference", caption, diagram), table, _pairs(ranks, methods, order)]


def _pairs(ranks: Ranks, methods: Sequence[str], order: list[int]) -> Table:
    few = len(methods) <= _MOST_FOR_ALL_PAIRS
    pairs = list(combinations(order, 2)) if few else [(order[0], other) for other in order[1:]]
    wilcoxon = np.array([ranks.wilcoxon(*pair)[1] for pair in pairs])
    columns = ([ranks.nemenyi(*pair) for pair in pairs], ranks.holm(pairs), wilcoxon, holm_corrected(wilcoxon))
    p_values = np.column_stack(columns)
    rows = [
        [methods[first], methods[second], *map(p_text, own)]
        for (first, second), own in zip(pairs, p_values, strict=True)
    ]
    caption = (
        f"P-values of {'all pairs' if few else 'the best against the rest'}. Nemenyi and Holm test the mean ranks, and "
        "allow for the number of pairs. Wilcoxon tests the two learners' own scores."
    )
    headings = ("better", "worse", "Nemenyi", "Holm", "Wilcoxon", "Wilcoxon, Holm")
    return Table(
        caption, headings, rows, 2, [(int(row), int(column) + 2) for row, column in np.argwhere(p_values < ALPHA)]
    )
