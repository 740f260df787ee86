"""The workers of a Dask cluster. Files are sent to them, so they need no shared disk."""

import logging
import os
import pickle
import queue
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, get_worker

from moapy.core.errors import MoapyError
from moapy.core.version import __version__
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.job import Job, Outcome
from moapy.experiments.execution.trial import Fingerprints
from moapy.experiments.memory import KILLED
from moapy.options.plugins import load_plugin, plugin_files

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1.0
_PIECE_BYTES = 8 << 20
_MOST_TRIES = 5


class Cluster(Executor):
    """A place is a worker's address and the number of one of its threads."""

    def __init__(self, address: str) -> None:
        self._address, self._fingerprints = address, Fingerprints()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures are raised as well
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MoapyError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._places: list[tuple[str, int]] = []
        self._looked = -_LOOK_SECONDS
        self._sent: set[tuple[str, str]] = set()
        self._running: dict[Hashable, tuple[Any, Job, int]] = {}
        self._done: queue.Queue[Hashable] = queue.Queue()

    def places(self) -> list[tuple[str, int]]:
        if time.monotonic() - self._looked >= _LOOK_SECONDS:
            with self._connected():
                threads = self._client.nthreads()
            self._places = [(worker, thread) for worker, count in threads.items() for thread in range(count)]
            self._looked = time.monotonic()
        return self._places

    def start(self, place: Any, job: Job, tries: int = 1) -> None:
        names = {path: f"{self._fingerprints.digest(path)}{path.suffix}" for path in job.files()}
        for worker in {worker for worker, _ in self.places()} if tries > 1 else {place[0]}:
            for path, name in names.items():
                self._send(path, name, worker)
        with self._connected():
            future = self._client.submit(
                _Shipment(job, names), workers=[place[0]], allow_other_workers=True, pure=False
            )
        self._running[place] = future, job, tries
        future.add_done_callback(lambda _: self._done.put(place))

    def finished(self, seconds: float) -> list[tuple[Hashable, Outcome]]:
        try:
            place = self._done.get(timeout=seconds)
        except queue.Empty:
            return []
        future, job, tries = self._running.pop(place)
        try:
            outcome = future.result()
        except KilledWorker:
            outcome = KILLED
        except Exception as error:  # also whatever a worker without moapy raises
            self._looked = -_LOOK_SECONDS
            self.places()
            outcome = f"on the cluster: {type(error).__name__}: {error}"
        if outcome is None and tries < _MOST_TRIES:  # it went to a worker that lacks its files
            self._looked = -_LOOK_SECONDS
            self._sent.clear()
            self.start(place, job, tries + 1)
            return []
        return [(place, "its files could not be sent to the cluster" if outcome is None else outcome)]

    def close(self) -> None:
        with suppress(OSError, TimeoutError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _send(self, path: Path, name: str, worker: str) -> None:
        def on_worker(function: Any, *arguments: object) -> Any:
            return self._client.run(function, *arguments, workers=[worker])[worker]

        if (worker, name) not in self._sent:
            # A worker that is gone is noticed when its job lands elsewhere, and one without moapy when its job fails.
            with path.open("rb") as file, suppress(Exception):
                if not on_worker(_has, name):
                    draft = os.urandom(8).hex()
                    while piece := file.read(_PIECE_BYTES):
                        on_worker(_append, draft, piece)
                    on_worker(_complete, draft, name)
            self._sent.add((worker, name))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, AttributeError):
            raise MoapyError(f"lost the Dask scheduler at {self._address}; the results so far are kept") from None


class _Shipment:
    """Its job stays pickled until the worker has loaded any plugins."""

    __name__ = "moapy"

    def __init__(self, job: Job, names: dict[Path, str]) -> None:
        self._job, self._names, self._version = (
            pickle.dumps(job),
            {str(p): name for p, name in names.items()},
            __version__,
        )
        self._plugins = list(map(str, plugin_files(job.trials[0].task)))

    def __call__(self) -> Outcome | None:
        if self._version != __version__:
            return f"a worker has moapy {__version__}, and this is {self._version}"
        places = {path: _copy(name, get_worker()) for path, name in self._names.items()}
        if not all(map(Path.exists, places.values())):
            return None
        for plugin in self._plugins:
            load_plugin(places[plugin])
        outcome = pickle.loads(self._job).moved({Path(path): copy for path, copy in places.items()}).outcome()
        for path, copy in places.items():
            outcome = outcome.replace(str(copy), str(path)) if isinstance(outcome, str) else outcome
        return outcome


def _copy(name: str, worker: Any) -> Path:
    """Dask removes this folder with the worker."""
    return Path(worker.local_directory, f"moapy-{name}")


def _has(name: str, dask_worker: Any) -> bool:
    return _copy(name, dask_worker).exists()


def _append(draft: str, piece: bytes, dask_worker: Any) -> None:
    with _copy(draft, dask_worker).open("ab") as file:
        file.write(piece)


def _complete(draft: str, name: str, dask_worker: Any) -> None:
    _append(draft, b"", dask_worker)
    _copy(draft, dask_worker).replace(_copy(name, dask_worker))
