"""Refusing what cannot fit in memory, before any is spent on it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from moapy.core.errors import MoapyError

SURELY_FITS = 256 << 20
_RESERVED_AND_UNUSED = 2 << 30  # by allocators and the stacks of threads


def require_memory(needed: float, what: str) -> None:
    if needed > SURELY_FITS and needed > (usable := usable_memory()):
        amounts = f"{needed / 2**30:,.1f} GiB, of {usable / 2**30:,.1f}"
        raise MoapyError(f"{what} would need more memory than this machine has: about {amounts}")


def usable_memory() -> int:
    """Return the machine's memory and swap, or less where a container, a batch scheduler or `ulimit` says so."""
    psutil = import_module("psutil")
    limits = [psutil.virtual_memory().total + psutil.swap_memory().total]
    if sys.platform == "linux":
        limits += [psutil.Process().rlimit(kind)[0] for kind in (psutil.RLIMIT_DATA, psutil.RLIMIT_AS)]
        limits += _control_group_limits()
    return min(limit for limit in limits if limit > 0)


def _control_group_limits() -> Iterator[int]:
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            for each in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):  # "max" is no limit
                    yield int(Path(f"/sys/fs/cgroup/{controllers}{each}", name).read_text())


@contextmanager
def promising_no_more_than_there_is() -> Iterator[None]:
    """Linux grants any number of arrays that fit one by one, and ends the process once they are filled."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:
        sizes = dict(line.split()[:2] for line in Path("/proc/meminfo").read_text().splitlines())
        total = 1024 * (int(sizes["MemTotal:"]) + int(sizes["SwapTotal:"]))
        resource.setrlimit(resource.RLIMIT_DATA, (total + _RESERVED_AND_UNUSED, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
