"""The threads of one run."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_AHEAD = 4


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or usable_cores()
        self._pool = ThreadPoolExecutor(self.threads, "moapy-worker")

    def for_each(self, job: Callable[[int], None], count: int) -> None:
        """Call `job` with each number below `count`, in any order."""
        numbers = iter(range(count))

        def work() -> None:
            for number in numbers:
                job(number)

        helpers = [self._pool.submit(work) for _ in range(min(self.threads, count) - 1)]
        work()
        for helper in helpers:
            helper.result()

    def in_order(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Map `job` over the items, a few ahead of the caller."""
        if self.threads == 1:
            yield from map(job, items)
            return
        coming: deque[Future[R]] = deque()
        for item in items:
            coming.append(self._pool.submit(job, item))
            if len(coming) > min(self.threads, _MOST_AHEAD):
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()

    def close(self) -> None:
        self._pool.shutdown()
