"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

MOAPY = [sys.executable, "-m", "moapy"]


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def usage(command, **environment):
    """Run a command, and return its wall time and peak resident memory. Needs Linux or macOS."""
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=log, env={**os.environ, **environment})
        _, status, resources = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        log.seek(0)
        out.seek(0)
        errors, output = log.read().decode(errors="replace"), out.read().decode()
    if process.returncode or "Exception" in errors:
        sys.exit(f"{command} failed:\n{errors}")
    return Usage(seconds, resources.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output)


def best_of(repeats, commands, tidy=lambda: None):
    """Run the commands in turn, so that a busy spell of the machine hits all alike, and keep each one's fastest."""
    rounds = [[(usage(command), tidy())[0] for command in commands] for _ in range(repeats)]
    return [min(column) for column in zip(*rounds, strict=True)]
