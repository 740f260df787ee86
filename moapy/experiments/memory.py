"""Keeping a run that needs too much memory from harming anything else."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

KILLED = "its process was killed, perhaps for lack of memory"
_SHARE_OF_MEMORY = 0.8


@cache
def fail_before_the_machine_does() -> None:
    """Where the system allows it, cap this process's memory, and make it the first to be killed for lack of any."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            Path("/proc/self/oom_score_adj").write_text("1000")
            process, most = psutil.Process(), int(psutil.virtual_memory().total * _SHARE_OF_MEMORY)
            process.rlimit(psutil.RLIMIT_DATA, (most, process.rlimit(psutil.RLIMIT_DATA)[1]))
