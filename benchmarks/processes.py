"""Timing whole processes."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

MOAPY = [sys.executable, "-m", "moapy"]
_LONGEST_SECONDS = 600


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def usage(command, **environment):
    """Run a command, and return its wall time and peak resident memory. Needs Linux or macOS."""
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=log, env={**os.environ, **environment})
        # With a forest on several threads, MOA prints its result and then never exits.
        lingers = "moa.DoTask" in command and any(" -j " in word for word in command)
        while lingers and not os.fstat(out.fileno()).st_size and time.perf_counter() - began < _LONGEST_SECONDS:
            time.sleep(0.005)
        if lingers:
            os.kill(process.pid, signal.SIGKILL)
        _, status, resources = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        log.seek(0)
        out.seek(0)
        errors, output = log.read().decode(errors="replace"), out.read().decode()
    if (not output if lingers else process.returncode) or "Exception" in errors:
        sys.exit(f"{command} failed:\n{errors}")
    return Usage(seconds, resources.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output)


def best_of(repeats, commands, tidy=lambda: None):
    """Run the commands in turn, so that a busy spell of the machine hits all alike, and keep each one's fastest."""
    rounds = [[(usage(command), tidy())[0] for command in commands] for _ in range(repeats)]
    return [min(column) for column in zip(*rounds, strict=True)]
