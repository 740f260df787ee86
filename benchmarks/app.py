"""The app's lines of the benchmark. They need a screen, or Xvfb."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.cases import RBF
from benchmarks.processes import MOAPY, usage

RUNS = {
    "HoeffdingTree, 20M rows": f"EvaluatePrequential -l trees.HoeffdingTree -s {RBF} -i 20000000",
    "Perceptron, 50M rows": f"EvaluatePrequential -l functions.Perceptron -s {RBF} -i 50000000",
    "AMRules, 5M rows": "EvaluatePrequentialRegression -l AMRulesRegressor -s FriedmanGenerator -i 5000000",
}


def in_app(*measure, cold=False):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "MOAPY_DATA": folder, **({"MOAPY_CACHE": folder} if cold else {})}
        return float(subprocess.check_output([sys.executable, "-m", "benchmarks.app_side", *measure], env=environment))


def lines(repeats):
    yield "window up", f"{min(-time.time() + in_app('up') for _ in range(repeats)):.2f} s"
    yield "longest stall: every example, cold cache", f"{1000 * in_app('examples', cold=True):.0f} ms"
    yield "longest stall: 20 curves of 100,000 points", f"{1000 * in_app('many_curves'):.0f} ms"
    for name, task in RUNS.items():
        pairs = [(usage([*MOAPY, "run", task]).seconds, in_app("run", task)) for _ in range(repeats)]
        command_line, window = map(min, zip(*pairs, strict=True))
        yield f"speed against the command line: {name}", f"{command_line / window:.0%}"
