"""What a Dask worker does for an experiment.

Dask cannot stop a thread, and its workers outlive experiments and keep what they have imported. So each job runs
in a process of the experiment's own.
"""

import multiprocessing
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import get_worker

from moapy.core.version import __version__
from moapy.experiments.execution.code import moapy_digest
from moapy.experiments.execution.processes import Processes
from moapy.experiments.execution.shipment import Shipment

_WATCH_SECONDS = 0.2
_IDLE_SECONDS = 10
_idle: dict[str, tuple[Processes, threading.Timer]] = {}
_lock = threading.Lock()


def installed_moapy() -> tuple[str, str]:
    return __version__, moapy_digest()


def has(name: str, dask_worker: Any) -> bool:
    return (_folder(dask_worker) / name).exists()


def append(draft: str, piece: bytes, dask_worker: Any) -> None:
    _folder(dask_worker).mkdir(exist_ok=True)
    with (_folder(dask_worker) / draft).open("ab") as file:
        file.write(piece)


def complete(draft: str, name: str, dask_worker: Any) -> None:
    append(draft, b"", dask_worker)
    (path := _folder(dask_worker) / name).parent.mkdir(parents=True, exist_ok=True)
    (_folder(dask_worker) / draft).replace(path)


def carry_out(place: str, fields: bytes) -> bytes | None:
    """Return the pickled outcome of a pickled shipment, or nothing if its files are not here or it is cancelled."""
    worker = get_worker()
    shipment: Shipment = pickle.loads(fields)._replace(folder=str(_folder(worker)))
    if not shipment.has_arrived():
        return None
    task, process = worker.state.tasks[worker.get_current_task()], _take(place)
    with _allowing_children():
        process.start(0, shipment)
    while not (ended := process.finished(_WATCH_SECONDS)):
        if task.state != "executing":  # its client has cancelled it, or is gone
            process.close()
            return None
    _keep_for_a_while(place, process)
    return pickle.dumps(ended[0][1])


def _folder(worker: Any) -> Path:
    """Dask removes it with the worker. Python looks for packages beside it, so it must not have the name of one."""
    return Path(worker.local_directory, "moapy-files").absolute()


def _take(place: str) -> Processes:
    with _lock:
        if place not in _idle:
            return Processes(1)
        process, timer = _idle.pop(place)
    timer.cancel()
    return process


def _keep_for_a_while(place: str, process: Processes) -> None:
    timer = threading.Timer(_IDLE_SECONDS, lambda: _take(place).close())
    timer.daemon = True
    with _lock:
        _idle[place] = process, timer
    timer.start()


@contextmanager
def _allowing_children() -> Iterator[None]:
    """Under a nanny the worker is a daemon, which may have none lest they be orphaned. Ours end with their parent."""
    with _lock:
        this = multiprocessing.current_process()
        was_daemon, this.daemon = this.daemon, False
        try:
            yield
        finally:
            this.daemon = was_daemon
