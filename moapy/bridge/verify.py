"""Running a task on both engines."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from moapy.bridge.comparison import Comparison, compare_curves, compare_tables
from moapy.bridge.curves import read_curves, read_listing
from moapy.bridge.jar import Moa
from moapy.evaluation.curve import Curve
from moapy.evaluation.listing import Listing
from moapy.formats.arff.table import read_arff
from moapy.tasks.monitor import Monitor
from moapy.tasks.running import run
from moapy.tasks.stream_speed import ROWS_MADE, SECONDS_TAKEN, MeasureStreamSpeed
from moapy.tasks.task import Task
from moapy.tasks.write_arff import WriteStreamToARFFFile


@dataclass(frozen=True)
class Verification:
    comparison: Comparison
    moapy_seconds: float
    moa_seconds: float
    """From the curves, which leave out start-up and compiling. A task without a curve is timed whole."""


def verify(task: Task, moa: Moa, *, threads: int | None = None, monitor: Monitor | None = None) -> Verification:
    """Write none of the files that the task names."""
    task = task.with_files(lambda option, file: "" if option.output else file).replace(no_result=False)
    if isinstance(task, WriteStreamToARFFFile):
        return _verify_rows(task.replace(no_header=False), moa, threads, monitor)
    if isinstance(task, MeasureStreamSpeed):
        return _verify_speed(task, moa, monitor)
    ours, theirs = run(task, threads=threads, monitor=monitor), read_moa_curve(moa.run(task))
    comparison = compare_curves(read_listing(str(ours)) if isinstance(ours, Listing) else ours, theirs)
    return Verification(comparison, _seconds(ours, len(theirs)), _seconds(theirs, len(theirs)))


def read_moa_curve(output: str) -> Curve:
    return next(iter(read_curves(output)), read_listing(output))


def _seconds(curve: Curve, rows: int) -> float:
    if not 0 < rows <= len(curve) or "time" not in curve.names[1]:
        return 0.0
    testing = curve["test time"][:rows].sum() if "test time" in curve.names else 0.0
    return float(curve.values[rows - 1, 1] + testing)


def _verify_rows(task: WriteStreamToARFFFile, moa: Moa, threads: int | None, monitor: Monitor | None) -> Verification:
    with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
        ours, theirs = Path(folder, "moapy.arff"), Path(folder, "moa.arff")
        run(task.replace(file=ours, max_instances=1))  # compiles
        began = time.perf_counter()
        run(task.replace(file=ours), threads=threads, monitor=monitor)
        between = time.perf_counter()
        moa.run(task.replace(file=theirs))
        seconds = between - began, time.perf_counter() - between
        return Verification(compare_tables(read_arff(ours), read_arff(theirs)), *seconds)


def _verify_speed(task: MeasureStreamSpeed, moa: Moa, monitor: Monitor | None) -> Verification:
    listings = (read_listing(report) for report in (run(task, monitor=monitor), moa.run(task)))
    ours, theirs = (dict(zip(listing.names, listing.values[0].tolist(), strict=True)) for listing in listings)
    detail = f"moapy made {ours[ROWS_MADE]:,.0f} rows, and MOA {theirs[ROWS_MADE]:,.0f}; their values are not compared"
    comparison = Comparison("equal" if ours[ROWS_MADE] == theirs[ROWS_MADE] else "different", detail)
    return Verification(comparison, ours[SECONDS_TAKEN], theirs[SECONDS_TAKEN])
