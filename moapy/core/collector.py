"""Keeping Python's garbage collector from searching what has just been loaded, which is nearly all alive."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process of moapy's own. It takes a third off a short run, most of that at the exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@contextmanager
def collector_paused() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
