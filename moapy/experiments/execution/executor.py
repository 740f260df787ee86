"""What carries out jobs."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence

from moapy.experiments.execution.job import Job, Outcome


class Executor(ABC):
    """It has places, each of which does one job at a time. A place keeps what its jobs can share."""

    @abstractmethod
    def places(self) -> Sequence[Hashable]:
        """Return those that there are now."""

    @abstractmethod
    def start(self, place: Hashable, job: Job) -> None: ...

    @abstractmethod
    def finished(self, seconds: float) -> list[tuple[Hashable, Outcome]]:
        """Wait up to so long for a job to end, and return the places and outcomes of all that have."""

    @abstractmethod
    def close(self) -> None:
        """Abandon any jobs."""

    def threads_for(self, jobs: int) -> int:
        """Return how many threads each of so many jobs may use."""
        return 1
