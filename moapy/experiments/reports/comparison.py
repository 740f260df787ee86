"""The report on methods by problems: scores, curves, heat maps, and ranks."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from importlib import import_module
from itertools import combinations, islice
from typing import Any, NamedTuple, Self

import numpy as np

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.experiments.drifts import detections, true_drifts
from moapy.experiments.execution.trial import Trial
from moapy.experiments.reports.document import Block, Figure, HeatMaps, Line, Lines, Table, decimals_for, number_text
from moapy.experiments.scoring import DIVERGED, FLAWS, Score, Scoring
from moapy.experiments.spec import WHOLE
from moapy.tasks.monitor import CURVE

_MOST_PANELS, _MOST_LINES, _MOST_POINTS, _MOST_HEAT_MAPS, _MOST_TICKS = 12, 14, 2000, 3, 50
_METHODS_ACROSS = 5
_PARTS = ("stream", "learner")


class Entry(NamedTuple):
    method: str
    problem: str
    factors: Mapping[str, Any]
    trials: Mapping[int, Trial]


class _Summary(NamedTuple):
    """Of one method on one problem, over the seeds that have a score."""

    mean: float
    deviation: float
    scored: int
    wanted: int
    flaws: Counter[str]

    @classmethod
    def of(cls, scores: Collection[Score]) -> Self:
        values = np.array([score.value for score in scores if math.isfinite(score.value)])
        with np.errstate(over="ignore"):
            mean = values.mean() if len(values) else math.nan
            deviation = values.std(ddof=1) if len(values) > 1 else math.nan
        return cls(mean, deviation, len(values), len(scores), Counter(score.flaw for score in scores if score.flaw))

    def whole_mean(self) -> float:
        """A mean of only the seeds that went well would flatter the method."""
        return self.mean if self.scored == self.wanted else math.nan

    def text(self, decimals: int) -> str:
        number = number_text(self.mean, decimals, self.deviation)
        if not self.scored:
            return ", ".join(self.flaws) or number
        flaws = "".join(f"; {count} {flaw}" for flaw, count in self.flaws.items())
        return number + f" ({self.scored} of {self.wanted}{flaws})" * (self.scored < self.wanted)


class Comparison:
    def __init__(self, entries: Sequence[Entry], scoring: Scoring, *, lower_is_better: bool) -> None:
        self._entries, self._scoring, self._measure, self._what = entries, scoring, scoring.measure, scoring.what()
        self._sign = -1.0 if lower_is_better else 1.0
        self._methods, self._problems = _distinct(e.method for e in entries), _distinct(e.problem for e in entries)
        self._scores = {(e.problem, e.method): {s: scoring.score(t) for s, t in e.trials.items()} for e in entries}
        self._summaries = {key: _Summary.of(scores.values()) for key, scores in self._scores.items()}
        self._means = np.array([[self._summary(p, m).whole_mean() for m in self._methods] for p in self._problems])

    def table(self) -> Table:
        cells, best = [], []
        for row, (problem, means) in enumerate(zip(self._problems, self._means, strict=True)):
            summaries = [self._summary(problem, method) for method in self._methods]
            decimals = self._decimals(np.array([summary.mean for summary in summaries if summary.scored]))
            cells.append([summary.text(decimals) for summary in summaries])
            finite = means[np.isfinite(means)]
            if len(finite) > 1 or (len(finite) and any(summary.flaws for summary in summaries)):
                best += [(row, int(i)) for i in np.flatnonzero(means * self._sign == (finite * self._sign).max())]
        down, across, corner = self._problems, self._methods, "stream"
        if len(across) > max(len(down), _METHODS_ACROSS):
            down, across, corner = across, down, "learner"
            cells, best = [list(column) for column in zip(*cells, strict=True)], [pair[::-1] for pair in best]
        seeds = max(len(entry.trials) for entry in self._entries)
        caption = f"{self._what}. {'Lower' if self._sign < 0 else 'Higher'} is better."
        caption += f" Mean ± standard deviation over {seeds} seeds." * (seeds > 1)
        rows = [[name, *row] for name, row in zip(down, cells, strict=True)]
        return Table(caption, [corner, *across], rows, best=[(row, column + 1) for row, column in best])

    def flaws(self) -> list[str]:
        """Explain the words that stand in the table in place of scores."""
        found = [flaw for flaw in FLAWS if any(flaw in summary.flaws for summary in self._summaries.values())]
        meanings = [f'A run marked "{flaw}" {FLAWS[flaw]}.' for flaw in found]
        return [" ".join([*meanings, "A learner with such a run on a stream comes last there."])] if found else []

    def sections(self) -> dict[str, list[Block]]:
        if not any(summary.scored for summary in self._summaries.values()):
            return {}
        sections = {"Curves": self._curves(), "Heat map": self._heat_maps(), "Ranks": self._ranks()}
        return {title: blocks for title, blocks in sections.items() if blocks}

    def _summary(self, problem: str, method: str) -> _Summary:
        return self._summaries.get((problem, method)) or _Summary.of([])

    def _decimals(self, means: Floats) -> int:
        """Enough for the best and for the usual score, however large the worst are."""
        sizes = [np.median(np.abs(means)), abs(means[np.argmax(means * self._sign)])] if len(means) else []
        return decimals_for(float(min(filter(None, sizes), default=0.0)))

    def _curves(self) -> list[Block]:
        problems, methods = self._problems[:_MOST_PANELS], self._methods[:_MOST_LINES]
        panels: dict[str, list[Line]] = {}
        for entry in self._entries:
            if entry.problem in problems and entry.method in methods:
                scores = self._scores[entry.problem, entry.method]
                drawn = (trial for seed, trial in entry.trials.items() if scores[seed].flaw != DIVERGED)
                curves = [curve for curve in map(self._scoring.curve, drawn) if self._measure in curve.names]
                if curves:
                    x, mean, spread = _band(curves, self._measure)
                    found = np.unique(np.concatenate([detections(curve, CURVE) for curve in curves]))
                    drifts = true_drifts(next(iter(entry.trials.values())).task, curves[0].values[-1, 0])
                    line = Line(entry.method, methods.index(entry.method), x, mean, spread, found, drifts)
                    panels.setdefault(entry.problem, []).append(line)
        caption = self._curves_caption([line for lines in panels.values() for line in lines])
        if (problems, methods) != (self._problems, self._methods):
            caption += f" Only the first {_MOST_PANELS} streams and {_MOST_LINES} learners are drawn."
        return [Figure("curves", caption, Lines(panels, self._measure))] if panels else []

    def _curves_caption(self, lines: list[Line]) -> str:
        sentences = []
        if any(len(line.x) > 1 for line in lines):
            sentences.append("The curves, as the task's own evaluator scores them.")
        if any(len(line.x) == 1 for line in lines):
            whole = " its score over the whole run" * (self._scoring.summary == WHOLE)
            sentences.append(
                f"A run no longer than -f has one point{',' * bool(whole)}{whole}; a smaller -f gives it a curve."
            )
        if any(line.spread is not None for line in lines):
            sentences.append("Each is the mean over the seeds, give or take one standard deviation.")
        if any(DIVERGED in summary.flaws for summary in self._summaries.values()):
            sentences.append("Runs that diverged are not drawn.")
        return " ".join(sentences)

    def _heat_maps(self) -> list[Block]:
        """Options come before the lists of learners and streams, and the streams otherwise get a panel each."""
        names = _distinct(name for entry in self._entries for name in entry.factors)
        ticks = {name: _distinct(e.factors[name] for e in self._entries if name in e.factors) for name in names}
        names = [name for name in names if len(ticks[name]) <= _MOST_TICKS]
        options = [name for name in names if name not in _PARTS]
        axes = options if len(options) > 1 else _distinct([*options, *names])[:2]
        figures = (self._heat_map(x, y, ticks) for x, y in islice(combinations(axes, 2), _MOST_HEAT_MAPS))
        caption = f"{self._what}, as a mean over the seeds and any other lists."
        caption += " A cell is blank if one of its runs has no score." * bool(np.isnan(self._means).any())
        charts = [chart for chart in figures if chart.panels]
        return [Figure(f"heat-map-{number}", caption, chart) for number, chart in enumerate(charts, 1)]

    def _heat_map(self, x: str, y: str, ticks: dict[str, list[Any]]) -> HeatMaps:
        groups: dict[str, dict[tuple[Any, Any], list[float]]] = {}
        entries = [entry for entry in self._entries if x in entry.factors and y in entry.factors]
        apart = [name for name in _PARTS if name not in (x, y) and len({e.factors.get(name) for e in entries}) > 1]
        for entry in entries:
            cells = groups.setdefault(", ".join(entry.factors[name] for name in apart), {})
            mean = self._summary(entry.problem, entry.method).whole_mean()
            cells.setdefault((entry.factors[y], entry.factors[x]), []).append(mean)
        panels = {
            title: np.array(
                [[np.mean(cells.get((down, across), math.nan)) for across in ticks[x]] for down in ticks[y]]
            )
            for title, cells in islice(groups.items(), _MOST_PANELS)
        }
        x_ticks, y_ticks = (list(map(_short, ticks[name])) for name in (x, y))
        return HeatMaps(panels, x.rpartition(".")[2], x_ticks, y.rpartition(".")[2], y_ticks, self._sign < 0)

    def _ranks(self) -> list[Block]:
        """Methods are ranked on each problem, or if there is only one, at each seed. A flaw ranks last."""
        flawed = np.array([[bool(self._summary(p, m).flaws) for m in self._methods] for p in self._problems])
        scores, units = self._means, "streams"
        if len(self._problems) == 1:
            by_method = [self._scores[self._problems[0], method] for method in self._methods]
            seeds = _distinct(seed for own in by_method for seed in own)
            scores = np.array([[own.get(seed, next(iter(own.values()))).value for own in by_method] for seed in seeds])
            units = "seeds of one stream"
        scores = np.where(flawed, -np.inf, scores * self._sign)
        known = ~np.isnan(scores).all(axis=0)
        scores = scores[:, known]
        scores = scores[~np.isnan(scores).any(axis=1) & np.isfinite(scores).any(axis=1)]
        # Seeds that changed nothing are no evidence of a difference.
        if min(scores.shape) < 2 or (len(self._problems) == 1 and (scores == scores[0]).all()):
            return []
        finite = scores[np.isfinite(scores)]
        scores = scores.clip(min=finite.min() - 2 * (np.abs(finite).max() or 1.0) - np.ptp(finite))
        methods = [method for method, kept in zip(self._methods, known, strict=True) if kept]
        return import_module("moapy.experiments.reports.ranking").blocks(scores, methods, units)


def _distinct(items: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def _short(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _band(curves: list[Curve], measure: str) -> tuple[Floats, Floats, Floats | None]:
    """Return the instance counts that all the curves have, and the mean and the deviation there."""
    x = reduce(np.intersect1d, (curve.values[:, 0] for curve in curves))
    x = x[:: -math.ceil(len(x) / _MOST_POINTS) or 1][::-1]
    y = np.array([curve[measure][np.searchsorted(curve.values[:, 0], x)] for curve in curves])
    with np.errstate(over="ignore", invalid="ignore"):
        return x, y.mean(axis=0), y.std(axis=0, ddof=1) if len(curves) > 1 else None
