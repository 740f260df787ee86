"""The workers of a Dask cluster. Files are sent to them, so they need no shared disk."""

import logging
import os
import pickle
import queue
import time
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from moapy.core.errors import MoapyError
from moapy.core.version import __version__
from moapy.experiments.execution import on_worker
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.job import Job, Outcome
from moapy.experiments.execution.shipment import packed
from moapy.experiments.execution.trial import Fingerprints
from moapy.experiments.memory import KILLED

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1.0
_PIECE_BYTES = 8 << 20
_MOST_TRIES = 5
_INSTALL = f"install this machine's moapy {__version__} there, and restart it"
_CERTIFICATES = "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, ..._TLS__CLIENT__CERT and ..._TLS__CLIENT__KEY"


class Cluster(Executor):
    """A place is a worker's address and the number of one of its threads."""

    def __init__(self, address: str) -> None:
        self._address, self._fingerprints = address, Fingerprints()
        self._name = os.urandom(8).hex()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures are raised as well
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)  # a table, also of what does not matter
        self._client = _connect(address)
        self._checked: set[str] = set()
        self._places: list[tuple[str, int]] = []
        self._looked = -_LOOK_SECONDS
        self._sent: set[tuple[str, str]] = set()
        self._running: dict[Hashable, tuple[Any, Job, int]] = {}
        self._done: queue.Queue[Hashable] = queue.Queue()

    def places(self) -> list[tuple[str, int]]:
        if time.monotonic() - self._looked >= _LOOK_SECONDS:
            with self._connected():
                threads = self._client.nthreads()
            self._require_same_versions(threads.keys() - self._checked)
            self._places = [(worker, thread) for worker, count in threads.items() for thread in range(count)]
            self._looked = time.monotonic()
        return self._places

    def start(self, place: Any, job: Job, tries: int = 1) -> None:
        shipment, files = packed(job, self._fingerprints)
        for worker in {worker for worker, _ in self.places()} if tries > 1 else {place[0]}:
            for name, path in files.items():
                self._send(path, name, worker)
        with self._connected():
            arguments = f"{self._name} {place}", pickle.dumps(shipment)
            future = self._client.submit(
                on_worker.carry_out, *arguments, workers=[place[0]], allow_other_workers=True, pure=False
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
            outcome = (answer := future.result()) and pickle.loads(answer)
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
        """The scheduler cancels the jobs of a client that leaves."""
        with suppress(OSError, TimeoutError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _require_same_versions(self, workers: set[str]) -> None:
        """Results of other code would be stored as this code's."""
        if not workers:
            return
        with self._connected():
            versions = self._client.get_versions()
        machines = {"the scheduler": versions["scheduler"]} | {
            f"the worker {w}": v for w, v in versions["workers"].items()
        }
        for machine, theirs in machines.items():
            if (found := _dask_and_python(theirs)) != (own := _dask_and_python(versions["client"])):
                raise MoapyError(f"{machine} has {found}, and this machine has {own}: Dask needs the same everywhere")

        def installed() -> tuple[str, str] | None:
            """It is sent as code, so that it runs where moapy is missing. A job would end such a worker."""
            try:
                from moapy.experiments.execution.on_worker import installed_moapy
            except ImportError:
                return None
            return installed_moapy()

        with self._connected():
            if not self._checked and self._client.run_on_scheduler(installed) is None:
                raise MoapyError(f"the scheduler has no moapy, or an older one: {_INSTALL}")
            answers = self._client.run(installed, workers=list(workers), on_error="return")
        for worker, answer in answers.items():
            if answer is None:
                raise MoapyError(f"the worker {worker} has no moapy, or an older one: {_INSTALL}")
            if isinstance(answer, Exception):  # it has just left; each job checks its code as well
                continue
            if answer[1] != self._fingerprints.moapy:
                found = f"another revision of moapy {__version__}" if answer[0] == __version__ else f"moapy {answer[0]}"
                raise MoapyError(f"the worker {worker} has {found}: {_INSTALL}")
            self._checked.add(worker)

    def _call(self, worker: str, function: Any, *arguments: object) -> Any:
        return self._client.run(function, *arguments, workers=[worker])[worker]

    def _send(self, path: Path, name: str, worker: str) -> None:
        if (worker, name) not in self._sent:
            # A worker that is gone is noticed when its job lands elsewhere.
            with path.open("rb") as file, suppress(Exception):
                if not self._call(worker, on_worker.has, name):
                    draft = os.urandom(8).hex()
                    while piece := file.read(_PIECE_BYTES):
                        self._call(worker, on_worker.append, draft, piece)
                    self._call(worker, on_worker.complete, draft, name)
            self._sent.add((worker, name))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, AttributeError):
            raise MoapyError(f"lost the Dask scheduler at {self._address}; the results so far are kept") from None


def _connect(address: str) -> Any:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # Dask raises many kinds, for an address, a certificate, or a peer of another version
        if isinstance(error, TypeError) and "ssl_context" in str(error):
            raise MoapyError(f"{address} needs certificates: set {_CERTIFICATES} to their files") from None
        cause = " ".join(f"{error}{f' ({error.__cause__})' if error.__cause__ else ''}".split())
        raise MoapyError(f"cannot reach a Dask scheduler at {address}: {cause or type(error).__name__}") from None


def _dask_and_python(versions: dict[str, Any]) -> str:
    packages = versions["packages"]
    return f"Dask {packages['distributed']} on Python {'.'.join(packages['python'].split('.')[:2])}"
