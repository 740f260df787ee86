"""The report of the semi-supervised study."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from moapy.core.arrays import Floats
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR
from moapy.experiments.reports.document import Block, Figure, HeatMaps, Line, Lines, Report, Table, number_text
from moapy.experiments.semi_supervised import reduction
from moapy.experiments.studies.reductions import (
    Choice,
    Design,
    Scores,
    chosen_setting,
    papers_co_training,
    papers_self_training,
)
from moapy.experiments.studies.semi_supervised_answer import answer
from moapy.learners.semisupervised.wrapper import UNLABELLED_USED
from moapy.tasks.semi_supervised import UNLABELLED

_TITLE = "Co-training and self-training of Random AMRules"
_ELSEWHERE = (
    "This ran on the two sets that have formulas, generated afresh. The paper's other seven are published: house8L, "
    "house16H, cal_housing, ailerons and elevators in Luis Torgo's collection of regression data sets, and CASP "
    "(protein tertiary structure) and BlogFeedback in the UCI Machine Learning Repository. Put them in a folder, as "
    "NAME.arff or NAME.csv with the target last (casp, blogData_train), and give it to --data."
)
_CLAIMED_SET, _CLAIMED_OVERLAP, _CLAIMED_THRESHOLD = "house16H", 50, 0.001


class _Set(NamedTuple):
    errors: Scores
    absolute_errors: Scores
    percent_used: Floats
    choices: list[Choice]


def write_up(design: Design, columns: Mapping[str, Callable[[str], Scores]], *, quick: bool, generated: bool) -> Report:
    """`columns` gives any column of each data set's runs."""
    sets = {
        name: _gathered(design, column) for name, column in columns.items() if column(MEAN_RELATIVE_ERROR).complete()
    }
    notes: list[Block] = [_ELSEWHERE] * generated
    notes += ["This is the quick study: a part of the grid, on the first rows of each set."] * quick
    if left_out := [name for name in columns if name not in sets]:
        notes.append(f"Left out, since some of their runs have no result: {', '.join(left_out)}.")
    if not sets:
        return Report(_TITLE, {"MRER": notes}, notes)
    writer = _Writer(design, sets)
    main = [*writer.answer(), *writer.reductions(), *notes]
    sections: dict[str, list[Block]] = {
        "MRER": [*main, writer.reduction_figure()],
        "Against one model": writer.against_plain(),
        "The grid": writer.grid(),
        "Method": [writer.method()],
    }
    return Report(_TITLE, sections, main)


def _gathered(design: Design, column: Callable[[str], Scores]) -> _Set:
    errors = column(MEAN_RELATIVE_ERROR)
    used = 100 * column(UNLABELLED_USED).co_training / column(UNLABELLED).co_training.clip(1)
    choices = [chosen_setting(errors.at(share)) for share in range(len(design.shares))]
    return _Set(errors, column("mean absolute error"), used, choices)


def _estimate(samples: Floats) -> Any:
    return import_module("moapy.experiments.reports.statistics").estimate(samples)


def _interval(samples: Floats) -> str:
    mean, margin = _estimate(samples)
    return number_text(mean, 1, margin, "+")


class _Writer:
    def __init__(self, design: Design, sets: dict[str, _Set]) -> None:
        self._design, self._sets, self._shares = design, sets, range(len(design.shares))

    def answer(self) -> list[str]:
        cells = {(name, share): own.errors.at(share) for name, own in self._sets.items() for share in self._shares}
        absolute = {(name, share): self._sets[name].absolute_errors.at(share) for name, share in cells}
        choices = {(name, share): self._sets[name].choices[share] for name, share in cells}
        return answer(
            papers={cell: papers_co_training(errors) for cell, errors in cells.items()},
            co_training={cell: _estimate(choices[cell].against_reference(cells[cell])) for cell in cells},
            co_training_absolute={cell: _estimate(choices[cell].against_reference(absolute[cell])) for cell in cells},
            self_training={cell: _estimate(_self_training(errors)) for cell, errors in cells.items()},
        )

    def reductions(self) -> list[Block]:
        return [
            self._table(
                "Co-training, by the paper's MRER: the best of the grid against its reference, in percent, at each "
                "share unlabelled. The reference is among the candidates, so this cannot be negative.",
                lambda own, share: number_text(papers_co_training(own.errors.at(share)), 2),
            ),
            self._table(
                "Co-training, chosen on other seeds: the setting is chosen on half the seeds and measured on the "
                "rest, with a 95% confidence interval. Below 0, unlabelled rows did harm.",
                lambda own, share: _interval(own.choices[share].against_reference(own.errors.at(share))),
            ),
            self._table(
                "Self-training, by the paper's MRER.",
                lambda own, share: number_text(papers_self_training(own.errors.at(share)), 2),
            ),
            self._table(
                "Self-training against one plain model, with a 95% confidence interval. It has no setting to choose, "
                "so all seeds count.",
                lambda own, share: _interval(_self_training(own.errors.at(share))),
            ),
        ]

    def reduction_figure(self) -> Figure:
        def line(name: str, style: int, samples: Sequence[Floats]) -> Line:
            means, margins = np.array([_estimate(each) for each in samples]).T
            return Line(name, style, np.arange(len(samples), dtype=float), means, margins)

        panels = {}
        for name, own in self._sets.items():
            errors = [own.errors.at(share) for share in self._shares]
            measured = [choice.against_reference(each) for choice, each in zip(own.choices, errors, strict=True)]
            panels[name] = [
                line("the paper's MRER", 1, [np.array([papers_co_training(each)]) for each in errors]),
                line("chosen on other seeds, with its 95% interval", 0, measured),
            ]
        chart = Lines(panels, "MRER (percent)", "percent unlabelled", list(map(str, self._design.shares)))
        return Figure("mrer", "Co-training's MRER, by both measures.", chart)

    def against_plain(self) -> list[Block]:
        def both_errors(own: _Set, share: int, pick: Callable[[Scores], Floats]) -> str:
            tables = (pick(errors.at(share)) for errors in (own.errors, own.absolute_errors))
            return " / ".join(number_text(_estimate(table).mean) for table in tables)

        return [
            self._table(
                "The chosen co-training against one plain model on all inputs, which ignores unlabelled rows: percent "
                "less MRE, on the seeds that had no say in the choice.",
                lambda own, share: _interval(own.choices[share].against_plain(own.errors.at(share))),
            ),
            self._table(
                "The same for the mean absolute error. Targets near 0 dominate the MRE, but not this.",
                lambda own, share: _interval(own.choices[share].against_plain(own.absolute_errors.at(share))),
            ),
            self._table(
                "The plain model's MRE / mean absolute error, over all seeds.",
                lambda own, share: both_errors(own, share, lambda scores: scores.plain),
            ),
            self._table(
                "Self-training's MRE / mean absolute error, over all seeds.",
                lambda own, share: both_errors(own, share, lambda scores: scores.self_training),
            ),
            self._table(
                "The chosen co-training's MRE / mean absolute error, over the second half of the seeds.",
                lambda own, share: both_errors(own, share, own.choices[share].scores),
            ),
        ]

    def grid(self) -> list[Block]:
        design = self._design

        def setting(own: _Set, share: int) -> str:
            overlap, threshold, _ = own.choices[share]
            used = own.percent_used[:, share, overlap, threshold].mean()
            return f"{design.overlaps[overlap]}, {design.thresholds[threshold]:g} ({used:.0f}%)"

        overlaps, x = list(map(str, design.overlaps)), np.arange(len(design.overlaps), dtype=float)
        gains, by_overlap = {}, {}
        for name, own in self._sets.items():
            errors = own.errors.at(0)
            means = errors.co_training.mean(axis=0)
            gains[name] = reduction(means[:, :1], means[:, 1:])
            by_overlap[name] = [
                Line("two models, with no unlabelled row used", 0, x, means[:, 0]),
                Line("one model on all inputs", 1, x, np.full(len(x), errors.plain.mean())),
            ]
        thresholds = [f"{threshold:g}" for threshold in design.thresholds[1:]]
        return [
            self._table("The chosen overlap and threshold, and the share of unlabelled rows that it uses.", setting),
            *self._claimed_case(),
            Figure(
                "grid",
                f"Percent less MRE than the reference with the same overlap, at {design.shares[0]}% unlabelled.",
                HeatMaps(gains, "threshold", thresholds, "overlap", overlaps, signed=True),
            ),
            Figure(
                "overlap",
                f"The MRE by overlap, at {design.shares[0]}% unlabelled.",
                Lines(by_overlap, MEAN_RELATIVE_ERROR, "percent overlap", overlaps),
            ),
        ]

    def method(self) -> str:
        design = self._design
        seeds = ", ".join(f"{name} {len(own.errors.plain)}" for name, own in self._sets.items())
        return (
            "Sousa and Gama (2017) leave details open, so the mechanics are our own. The first 30% of the rows are a "
            "labelled warm-up. Each later row is scored, and then its target is hidden by chance. The MRE is the mean "
            "of |y - p| / |y| over the rows whose target is not 0. A reference is the same method with no unlabelled "
            f"row used. Overlaps: {', '.join(map(str, design.overlaps))}%. Thresholds: "
            f"{', '.join(f'{each:g}' for each in design.thresholds[1:])}. A seed sets the hidden targets, the division "
            f"of the inputs and the rule sets' draws. Seeds: {seeds}. The intervals are over seeds, so they say "
            "nothing of other data. results.csv has the task string of every run."
        )

    def _claimed_case(self) -> list[Block]:
        if (own := self._sets.get(_CLAIMED_SET)) is None:
            return []
        overlap, threshold = (
            self._design.overlaps.index(_CLAIMED_OVERLAP),
            self._design.thresholds.index(_CLAIMED_THRESHOLD),
        )
        errors, used = own.errors.co_training[:, :, overlap], own.percent_used[:, :, overlap, threshold]
        rows = [
            ["unlabelled rows used", *(f"{used[:, share].mean():.1f}%" for share in self._shares)],
            ["MRER", *(_interval(reduction(errors[:, s, 0], errors[:, s, threshold])) for s in self._shares)],
        ]
        caption = (
            "The paper's example: on house16H, at overlap 50% and threshold 0.001, it has 9.1% used and MRER 3.85."
        )
        return [Table(caption, self._headings(""), rows)]

    def _table(self, caption: str, cell: Callable[[_Set, int], str]) -> Table:
        rows = [[name, *(cell(own, share) for share in self._shares)] for name, own in self._sets.items()]
        return Table(caption, self._headings("data set"), rows)

    def _headings(self, first: str) -> list[str]:
        return [first, *(f"{share}%" for share in self._design.shares)]


def _self_training(errors: Scores) -> Floats:
    return reduction(errors.plain, errors.self_training)
