"""All results as tables for other programs: a row for each run, and a row for each point of each curve."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from moapy.core.files import whole_file
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.reports.markup import spreadsheet_text
from moapy.experiments.whole_run import score_columns

Labelled = tuple[Mapping[str, object], Trial]
"""A trial, with the cells that say which one it is."""
_RUNS_AT_ONCE = 500


def write_tables(folder: Path, runs: Sequence[Labelled], results: Results) -> None:
    rows: list[dict[str, Any]] = []
    for number, (labels, trial) in enumerate(runs, 1):
        facts = {"task": str(trial.task), "engine": trial.engine, "failure": results.failures.get(trial, "")}
        rows.append({"run": number, **labels, **facts})
    measures = list(dict.fromkeys(name for _, trial in runs for name in results.last(trial)))
    names = dict.fromkeys([*(name for labels, _ in runs for name in ("run", *labels)), *rows[0]])
    columns = {name: [_storable(row.get(name)) for row in rows] for name in names}
    columns |= {name: [_storable(results.score(trial, name)) for _, trial in runs] for name in measures}
    windowed = (results.whole_run(trial) for _, trial in runs if not trial.task.evaluator.overall)
    for name in dict.fromkeys(name for scores in windowed for name in score_columns(list(scores))):
        columns[f"[whole run] {name}"] = [_storable(results.whole_run(trial).get(name)) for _, trial in runs]
    with whole_file(folder / "results.parquet") as file:
        pyarrow.parquet.write_table(pa.table(columns), file)
    with whole_file(folder / "results.csv") as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        for row in (columns, *zip(*columns.values(), strict=True)):
            csv.writer(text).writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row)
    _write_curves(folder / "curves.parquet", [trial for _, trial in runs], results, measures)


def _storable(cell: object) -> object:
    if isinstance(cell, str):
        return cell.encode("utf-8", "replace").decode()
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _write_curves(path: Path, trials: list[Trial], results: Results, measures: list[str]) -> None:
    schema = pa.schema({"run": pa.int64(), **dict.fromkeys(measures, pa.float64())})
    positions, numbered = {name: i for i, name in enumerate(measures)}, enumerate(trials, 1)
    with whole_file(path) as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while batch := [(number, results.curve(trial)) for number, trial in islice(numbered, _RUNS_AT_ONCE)]:
            numbers = np.repeat([number for number, _ in batch], [len(curve) for _, curve in batch])
            cells, start = np.full((len(measures), len(numbers)), math.nan), 0
            for _, curve in batch:
                cells[[positions[name] for name in curve.names], start : start + len(curve)] = curve.values.T
                start += len(curve)
            writer.write_table(pa.table([numbers, *(pa.array(row, from_pandas=True) for row in cells)], schema=schema))
