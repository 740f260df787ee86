"""Stored runs as a figure or a table."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import MoapyError
from moapy.core.files import whole_file
from moapy.evaluation.curve import Curve, csv_line, csv_rows
from moapy.experiments.drifts import detections, true_drifts
from moapy.experiments.reports.document import Line, Lines
from moapy.experiments.reports.markup import spreadsheet_text
from moapy.experiments.store import Store
from moapy.tasks.monitor import CURVE
from moapy.tasks.task import Task

FORMATS = ("pdf", "svg", "png", "csv")


class Shown(NamedTuple):
    """A run as the user sees it. `series` gives, for the title of each panel, the series that is drawn there."""

    run: int
    name: str
    style: int
    series: dict[str, str]


def export(store: Store, runs: Sequence[Shown], path: Path, column: str, *, log: bool) -> None:
    """A figure shows one column. CSV has the tasks' own curves, with every column."""
    if path.suffix[1:].lower() not in FORMATS:
        raise MoapyError(f"cannot export to {path.name}: the name must end in one of {', '.join(FORMATS)}")
    if path.suffix.lower() == ".csv":
        _save_table(path, {shown.name: store.curve(shown.run, CURVE) for shown in runs})
        return
    panels: dict[str, list[Line]] = {}
    for shown in runs:
        for title, series in shown.series.items():
            if column in (curve := store.curve(shown.run, series)).names:
                x = curve.values[:, 0]
                marks = detections(curve, series), true_drifts(_task_of(store, shown.run), x[-1])
                panels.setdefault(title, []).append(Line(shown.name, shown.style, x, curve[column], None, *marks))
    if not panels:
        raise MoapyError(f"no run that is shown has the column '{column}'")
    chart = Lines(
        dict(sorted(panels.items(), key=lambda panel: panel[0] == "Overall")), column, log=log, same_scale=True
    )
    import_module("moapy.experiments.reports.figures").save_figure(chart, path)


def _task_of(store: Store, run: int) -> Task | None:
    return record.parsed_task() if (record := store.record(run)) else None


def _save_table(path: Path, curves: dict[str, Curve]) -> None:
    names = list(dict.fromkeys(name for curve in curves.values() for name in curve.names))
    with whole_file(path) as file:
        file.write(csv_line(["run", *map(spreadsheet_text, names)]))
        for run, curve in curves.items():
            aligned = Curve(names)
            aligned.extend(curve.names, curve.values)
            prefix = csv_line([spreadsheet_text(run), ""]).rstrip(b"\n")
            file.writelines(
                prefix + line for line in csv_rows(aligned.values).replace(b"?", b"").splitlines(keepends=True)
            )
