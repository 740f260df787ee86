"""Carrying out a stored run: on moapy, on MOA, or by reading a curve that MOA wrote."""

import re
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from moapy.bridge.curves import CurveLines, read_curves
from moapy.bridge.jar import Moa
from moapy.core.errors import USER_ERRORS, DataError, explain
from moapy.core.notices import compile_notices
from moapy.experiments.for_app.keeper import SAVE_SECONDS, Keeper
from moapy.experiments.store import CURVE_FILE, MOA, Record, State, Store
from moapy.formats.text import decode
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.outline import outline
from moapy.options.pasted import task_text
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.monitor import CURVE, OVERALL, WINDOW
from moapy.tasks.prequential import TestThenTrain
from moapy.tasks.task import parse_task

_LONGEST_MESSAGE = 2000


def carry_out(store: Store, run: int, abandoned: Callable[[], bool], moa_jar: str = "") -> None:
    if (record := store.record(run)) is None:
        return
    keeper = Keeper(store, run, abandoned)
    compile_notices.append(keeper.compiling)
    try:
        if record.engine == CURVE_FILE:
            message = _import_curves(record, keeper, store)
        else:
            message = (
                _run_on_moa(record.task, keeper, moa_jar) if record.engine == MOA else _run_here(record.task, keeper)
            )
    except USER_ERRORS as error:
        keeper.ending, message = (
            (State.FAILED, explain(error)) if keeper.ending is State.FINISHED else (keeper.ending, "")
        )
    finally:
        compile_notices.remove(keeper.compiling)
    keeper.finish(message[:_LONGEST_MESSAGE])


def _run_here(text: str, keeper: Keeper) -> str:
    task = parse_task(text)
    if isinstance(task, TestThenTrain):
        keeper.headline_series = OVERALL if task.evaluator.overall else WINDOW
    result = task.run(keeper)
    return result if isinstance(result, str) else ""


def _import_curves(record: Record, keeper: Keeper, store: Store) -> str:
    """A dump file that several runs appended to gives a run for each."""
    curves = [
        curve for curve in read_curves(Path(record.task).read_bytes().decode("utf-8-sig", "replace")) if len(curve)
    ]
    if not curves:
        raise DataError(record.task, None, "it holds no rows of a curve")
    for number, curve in enumerate(curves):
        if number:
            keeper.finish()
            keeper = Keeper(
                store, store.add(record.collection, record.task, CURVE_FILE, record.family, record.owner), bool
            )
        keeper.progress(int(curve.values[-1, 0]), None)
        keeper.extend(CURVE, curve.names, curve.values)
    keeper.finish()
    return ""


def _run_on_moa(text: str, keeper: Keeper, jar: str) -> str:
    """MOA prints only at the end, so the live rows come from a dump file."""
    with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
        moa = Moa.find(jar).as_pasted_in(text)
        text, dump, expected = _with_dump(task_text(text).text.strip(), Path(folder, "dump.csv"))
        follower = _DumpFollower(dump, keeper, expected)
        output = moa.run_text(text, follower.watch)
        follower.read()
    curves = read_curves(output)
    if curves and len(curves[0]) > follower.rows:
        keeper.extend(CURVE, curves[0].names, curves[0].values[follower.rows :])
    if follower.rows or keeper.ending is not State.FINISHED or (curves and len(curves[0])):
        return ""
    return "MOA printed no row: is -f larger than -i?" if "evaluation instances" in output else output.strip()


def _with_dump(text: str, spare: Path) -> tuple[str, Path, int | None]:
    """Return the task with a dump file, where it can take one, that file, and the number of rows if it is known."""
    try:
        task = parse_task(text)
    except TaskError:
        task_outline = outline(text)
        if not re.search("Evaluate(Prequential|Interleaved|Periodic)", task_outline.name):
            return text, spare, None
        if own := [setting.value for setting in task_outline.settings if setting.option in ("d", "dumpFile")]:
            return text, path_of(own[-1]), None
        return f"{text} -d ({spare})", spare, None
    if not isinstance(task, EvaluationTask):
        return text, spare, None
    reads_files = any(not option.output for option, _ in task.files())
    expected = task.row_limit() if isinstance(task, TestThenTrain) and not reads_files else None
    task = task.replace(dump_file=task.dump_file or spare) if "dump_file" in task.values else task
    return str(task), path_of(task.dump_file) if task.dump_file else spare, expected


class _DumpFollower:
    def __init__(self, path: Path, keeper: Keeper, expected: int | None) -> None:
        self._path, self._keeper, self._expected = path, keeper, expected
        self._position = path.stat().st_size if path.is_file() else 0
        self._lines, self.rows = CurveLines(), 0

    def watch(self, process: "subprocess.Popen[bytes]") -> None:
        def pause(paused: bool) -> None:
            with suppress(psutil.NoSuchProcess):
                (psutil.Process.suspend if paused else psutil.Process.resume)(psutil.Process(process.pid))

        self._keeper.on_pause = pause
        while process.poll() is None and not self._keeper.should_stop():
            self.read()
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAVE_SECONDS)

    def read(self) -> None:
        if self._path.is_file():
            with self._path.open("rb") as file:
                file.seek(self._position)
                whole_lines, newline, _ = file.read().rpartition(b"\n")
            self._position += len(whole_lines + newline)
            self._lines.add(decode(whole_lines).splitlines())
        done = 0
        for curve in self._lines.curves[:1]:
            if len(curve) > self.rows:
                self._keeper.extend(CURVE, curve.names, curve.values[self.rows :])
            self.rows, done = len(curve), int(curve.values[-1, 0]) if len(curve) else 0
        self._keeper.progress(done, self._expected)
