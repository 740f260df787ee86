"""The threads of one run."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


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

    def close(self) -> None:
        self._pool.shutdown()
