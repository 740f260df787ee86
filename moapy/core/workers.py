"""The threads of one run."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_AHEAD, _MADE_AHEAD = 4, 3
_threads_of_the_run = ContextVar[int]("threads")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def limited_to(threads: int) -> Iterator[None]:
    """Tell `made_ahead`, which readers call deep inside a run, how many threads the run may use."""
    token = _threads_of_the_run.set(threads)
    try:
        yield
    finally:
        _threads_of_the_run.reset(token)


def made_ahead(items: Generator[T, None, None]) -> Generator[T, None, None]:
    """Make the items on another thread, if the run has more than one. An error comes when its item is due."""
    return _from_another_thread(items) if (_threads_of_the_run.get(None) or usable_cores()) > 1 else items


def mapped_ahead(job: Callable[[T], R], items: Generator[T, None, None]) -> Generator[R, None, None]:
    """Map `job` over the items in order, on as many threads as the run has."""
    with closing(items), closing(Workers(_threads_of_the_run.get(None))) as workers:
        yield from workers.in_order(job, items)


def _from_another_thread(items: Generator[T, None, None]) -> Generator[T, None, None]:
    maker, context = ThreadPoolExecutor(1, "moapy-ahead"), copy_context()
    coming: deque[Future[list[T]]] = deque()
    try:
        while True:
            while len(coming) < _MADE_AHEAD:
                coming.append(maker.submit(context.run, lambda: list(islice(items, 1))))
            if not (made := coming.popleft().result()):
                return
            yield made.pop()
    finally:
        maker.shutdown(cancel_futures=True)
        items.close()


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
