"""A process that does one job for the app, where neither compiling nor a crash can reach the window.

It loads the compiler, reads the job as a line of JSON, and prints any news and then the answer as others. The
end of its input means that the window is gone.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from moapy.core.collector import collect_seldom
from moapy.core.errors import USER_ERRORS, explain
from moapy.core.termination import cleaning_up_on_termination
from moapy.experiments.for_app.engines import carry_out
from moapy.experiments.for_app.examples import examples
from moapy.experiments.for_app.exports import Shown, export
from moapy.experiments.for_app.file_summary import summarise
from moapy.experiments.memory import fail_before_the_machine_does
from moapy.experiments.store import MOAPY, opened_store
from moapy.options.parser import parse
from moapy.streams.files import FileStream
from moapy.tasks.monitor import Monitor


class _Rehearsal(Monitor):
    preview_points = 1


def _run(abandoned: threading.Event, store: str, run: int, engine: str, moa_jar: str) -> None:
    if engine == MOAPY:
        fail_before_the_machine_does()
    with opened_store(Path(store)) as opened:
        carry_out(opened, run, abandoned.is_set, moa_jar)


def _warm_up(abandoned: threading.Event) -> None:
    """Compile what the examples need, with the time that other processes leave."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    for task in (task for example in examples() for task in example.tasks):
        if not abandoned.is_set():
            result = task.replace(instance_limit=10).run(_Rehearsal())
            str(getattr(result, "model", ""))


def _summarise(abandoned: threading.Event, stream: str) -> object:
    return summarise(parse(stream, FileStream))


def _export(abandoned: threading.Event, store: str, runs: list[Any], path: str, column: str, log: bool) -> None:
    with opened_store(Path(store)) as opened:
        export(opened, [Shown(*run) for run in runs], Path(path), column, log=log)


def _experiment(abandoned: threading.Event, **details: Any) -> object:
    view = import_module("moapy.experiments.for_app.experiment_view").experiment_view
    return view(abandoned.is_set, lambda news: _say({"news": news}), **details)


def _say(message: object) -> None:
    with suppress(OSError):
        print(json.dumps(message), file=sys.__stdout__, flush=True)


_JOBS: dict[str, Callable[..., object]] = {
    "run": _run,
    "warm up": _warm_up,
    "summarise": _summarise,
    "export": _export,
    "experiment": _experiment,
}


def _notice_end_of_input(pipe: int, abandoned: threading.Event) -> None:
    os.read(pipe, 1)
    abandoned.set()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in the window's terminal ends the window, and so the job
    collect_seldom()
    sys.stdout = sys.stderr  # what a plugin prints is no message
    import_module("moapy.core.jit.structs")
    if not (line := sys.stdin.buffer.readline()):
        return
    kind, details = json.loads(line)
    abandoned, pipe = threading.Event(), os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, whatever touches a pipe that is being read waits too
    threading.Thread(target=_notice_end_of_input, args=[pipe, abandoned], daemon=True).start()
    try:
        with cleaning_up_on_termination():
            answer = {"result": _JOBS[kind](abandoned, **details)}
    except USER_ERRORS as error:
        answer = {"error": explain(error)}
    _say(answer)


if __name__ == "__main__":
    main()
