"""Arrays and rows given from Python, against River. Each side runs in a process of its own."""

import sys

from benchmarks.processes import usage

PROGRAM = """
import time, numpy as np, pandas as pd
X = np.random.default_rng(0).random(({rows}, 10))
y = (X[:, 0] > X[:, 1]).astype(int)
frame = pd.DataFrame(X).add_prefix("x")
dicts, labels = frame[:20_000].to_dict("records"), y.tolist()
{start}
def work(rows):
    {work}
work(50)
began = time.perf_counter()
work({rows})
print((time.perf_counter() - began) / {rows})
"""
MOAPY = "import moapy; tree = moapy.HoeffdingTree().partial_fit(frame[:50], y[:50])"
RIVER = "import river.tree; tree = river.tree.HoeffdingTreeClassifier()"
ONE_BY_ONE = "for x, label in zip({}[:rows], labels): tree.predict(x); tree.partial_fit(x, label)"
WORK = {
    "one row a call, as an array": (20_000, ONE_BY_ONE.format("X")),
    "one row a call, as a dict": (20_000, ONE_BY_ONE.format("dicts")),
    "100 rows a call": (
        1_000_000,
        "for i in range(0, rows, 100): tree.predict(X[i : i + 100]); tree.partial_fit(X[i : i + 100], y[i : i + 100])",
    ),
    "a task on a data frame": (
        1_000_000,
        "moapy.run(moapy.EvaluatePrequential(learner=tree, stream=moapy.stream(frame[:rows], y[:rows])))",
    ),
}
IN_RIVER = (20_000, "for x, label in zip(dicts[:rows], labels): tree.predict_one(x); tree.learn_one(x, label)")


def seconds_a_row(start, rows, work, repeats):
    command = [sys.executable, "-c", PROGRAM.format(start=start, rows=rows, work=work)]
    return min(float(usage(command).output) for _ in range(repeats))


def lines(repeats):
    for name, work in WORK.items():
        ours, river = seconds_a_row(MOAPY, *work, repeats), seconds_a_row(RIVER, *IN_RIVER, repeats)
        yield name, f"{ours * 1e6:.2f}", f"{river * 1e6:.2f}", f"{river / ours:.1f}x"
