"""The runs of Sousa and Gama's comparison of co-training and self-training."""

from collections.abc import Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError, shorten
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.grid import seeded
from moapy.experiments.plan import Plan
from moapy.experiments.reports.document import Report
from moapy.experiments.studies.reductions import Design, Scores
from moapy.experiments.studies.semi_supervised_report import write_up
from moapy.formats.packed import plain_name
from moapy.learners.rules.random_amrules import RandomAMRules
from moapy.learners.semisupervised.co_training import CoTrainingRegressor
from moapy.learners.semisupervised.self_training import SelfTrainingRegressor
from moapy.options.kinds import JAVA_INT_MAX
from moapy.streams.file_names import STREAMS_BY_SUFFIX, stream_for
from moapy.streams.generators.formulas import FriedmanGenerator, Planes2DGenerator
from moapy.streams.stream import Stream
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised

_PAPERS_SETS = (
    *("house8L", "house16H", "cal_housing", "casp", "blogData_train"),
    *("2dplanes", "fried", "ailerons", "elevators"),
)
_SHARES = (50, 80, 90, 95, 99)
_FULL = Design(_SHARES, (0, 10, 30, 50, 70, 90), (0, 0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1))
_QUICK = Design(_SHARES, (10, 50, 90), (0, 0.001, 0.01, 0.1))
_SEEDS, _QUICK_SEEDS, _WIDE_SEEDS, _WIDE = 10, 6, 4, 100
_GENERATED_ROWS, _QUICK_ROWS, _QUICK_CELLS = 40_768, 6000, 200_000
_PLAIN, _SELF, _CO = "plain", "self-training", "co-training"


class _DataSet(NamedTuple):
    name: str
    stream: Stream
    rows: int
    seeds: int


class SemiSupervisedStudy(Plan):
    def __init__(
        self, data: Path | None = None, *, quick: bool = False, only: Sequence[str] = (), seeds: int | None = None
    ) -> None:
        self._design, self._quick, self._generated = _QUICK if quick else _FULL, quick, data is None
        streams = (
            _files(data, only)
            if data
            else _chosen({"2dplanes": Planes2DGenerator(), "fried": FriedmanGenerator()}, only)
        )
        self._sets = [self._data_set(name, stream, seeds) for name, stream in streams.items()]
        self._trials: dict[tuple[Any, ...], Trial] = {}
        for seed, data_set in product(range(1, max(each.seeds for each in self._sets) + 1), self._sets):
            if seed <= data_set.seeds:
                self._add_trials(data_set, seed)
        names = ("data set", "method", "seed", "unlabelled", "overlap", "threshold")
        self.runs = [(dict(zip(names, key, strict=True)), trial) for key, trial in self._trials.items()]

    def findings(self, results: Results) -> Report:
        def scores(data_set: _DataSet, column: str) -> Scores:
            def table(method: str, *axes: Sequence[object]) -> Floats:
                keys = product([data_set.name], [method], range(1, data_set.seeds + 1), self._design.shares, *axes)
                cells = np.array([results.score(self._trials[key], column) for key in keys])
                return cells.reshape(data_set.seeds, -1, *map(len, axes))

            plain, self_training = (table(method, [None], [None])[:, :, 0, 0] for method in (_PLAIN, _SELF))
            return Scores(plain, self_training, table(_CO, self._design.overlaps, self._design.thresholds))

        by_set = {each.name: lambda column, each=each: scores(each, column) for each in self._sets}
        return write_up(self._design, by_set, quick=self._quick, generated=self._generated)

    def _data_set(self, name: str, stream: Stream, seeds: int | None) -> _DataSet:
        with closing(stream.for_numbers().open()) as source:
            inputs = max(len(source.header.inputs), 1)
        rows = min(_QUICK_ROWS, _QUICK_CELLS // inputs) if self._quick else _GENERATED_ROWS if self._generated else -1
        return _DataSet(
            name, stream, rows, seeds or (_WIDE_SEEDS if inputs > _WIDE else _QUICK_SEEDS if self._quick else _SEEDS)
        )

    def _add_trials(self, data_set: _DataSet, seed: int) -> None:
        design, base = self._design, seeded(RandomAMRules(), seed)
        task = EvaluatePrequentialSemiSupervised(
            stream=seeded(data_set.stream, seed), instance_limit=data_set.rows, sample_frequency=JAVA_INT_MAX, seed=seed
        )
        learners: dict[tuple[str, Any, Any], object] = {
            (_PLAIN, None, None): base,
            (_SELF, None, None): SelfTrainingRegressor(base_learner=base),
        }
        for overlap, threshold in product(design.overlaps, design.thresholds):
            pair = CoTrainingRegressor(base_learner=base, overlap=overlap, threshold=threshold, seed=seed)
            learners[_CO, overlap, float(threshold)] = pair
        for ((method, *setting), learner), share in product(learners.items(), design.shares):
            trial = Trial(task.replace(learner=learner, unlabelled_percent=share))
            self._trials[data_set.name, method, seed, share, *setting] = trial


def _files(folder: Path, only: Sequence[str]) -> dict[str, Stream]:
    """Take the paper's sets, or if the folder has none of them, all its data files."""
    found: dict[str, Stream] = {}
    for path in sorted(folder.absolute().iterdir()):
        plain = plain_name(path)
        if plain.suffix.lower() in STREAMS_BY_SUFFIX.keys() - {".txt"} and not plain.name.startswith("."):
            found.setdefault(plain.stem, stream_for(str(path)))
    if not found:
        raise MoapyError(f"{folder} has no ARFF, CSV or Parquet file")
    papers = [name for name in _PAPERS_SETS if name.lower() in map(str.lower, found)]
    return _chosen(found, only or papers)


def _chosen(streams: dict[str, Stream], names: Sequence[str]) -> dict[str, Stream]:
    by_lower_case = {name.lower(): stream for name, stream in streams.items()}
    for name in names:
        if name.lower() not in by_lower_case:
            raise MoapyError(f"there is no data set '{shorten(name)}'; there are {', '.join(streams)}")
    return {name: by_lower_case[name.lower()] for name in names} or streams
