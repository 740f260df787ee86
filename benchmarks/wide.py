"""Shapes of input that nothing was tuned to, and the other ways in and out."""

import gzip
import sys

import numpy as np

from benchmarks.cases import RBF, TREE
from benchmarks.processes import MOAPY, best_of, usage

LEARNERS = ("functions.Perceptron", "bayes.NaiveBayes", "trees.HoeffdingTree")
FILE = "ArffFileStream -f ({file})"
ONE_ROW_A_CALL = """
import time, numpy as np
X = np.random.default_rng(0).random((20_000, 10))
y = (X[:, 0] > X[:, 1]).astype(int)
{start}
began = time.perf_counter()
for x, label in zip(X, y.tolist()):
    {step}
print(time.perf_counter() - began)
"""
IN_MOAPY = {
    "start": "import moapy; tree = moapy.HoeffdingTree().partial_fit(X[0], 0, [0, 1]).partial_fit(X[1], 1)\n"
    "tree.predict(X[0])",
    "step": "tree.predict(x); tree.partial_fit(x, label)",
}
IN_RIVER = {
    "start": "import river.tree; tree = river.tree.HoeffdingTreeClassifier(); X = map(dict, map(enumerate, X))",
    "step": "tree.predict_one(x); tree.learn_one(x, label)",
}


def write_arff(path, attributes, lines):
    declared = "".join(f"@attribute a{i} {kind}\n" for i, kind in enumerate([*attributes, "{0,1}"]))
    path.write_text(f"@relation wide\n{declared}@data\n" + "".join(f"{line}\n" for line in lines))


def many_labels(path, rows):
    random = np.random.default_rng(0)
    labels, numbers = random.integers(3000, size=rows), random.random(rows).round(4)
    lines = (
        f"v{label},{number},{int(label % 7 / 7 + number > 1)}" for label, number in zip(labels, numbers, strict=True)
    )
    write_arff(path, ["{" + ",".join(f"v{i}" for i in range(3000)) + "}", "numeric"], lines)


def sparse(path, rows):
    random = np.random.default_rng(0)
    words = (np.unique(random.zipf(1.2, 100) % 50_000) for _ in range(rows))
    lines = ("{" + "".join(f"{i} 1," for i in own) + f"50000 {int(20 in own)}}}" for own in words)
    write_arff(path, ["numeric"] * 50_000, lines)


def generated(path, rows):
    usage([*MOAPY, "run", f"WriteStreamToARFFFile -s {TREE} -m {rows} -f ({path})"])


def as_gzip(path):
    path.with_suffix(".arff.gz").write_bytes(gzip.compress(path.read_bytes(), 6))
    return f"ArffFileStream -f ({path}.gz)"


def as_csv(path):
    rows = path.read_text().partition("@data\n")[2].lstrip()
    path.with_suffix(".csv").write_text(",".join(f"c{i}" for i in range(11)) + f"\n{rows}")
    return f"CsvFileStream -f ({path.with_suffix('.csv')})"


def cases():
    """Yield the name, the options, the rows, what writes any file, and what makes moapy's own form of that."""
    for learner in LEARNERS:
        name, start = learner.rpartition(".")[2], f"-l {learner} -s"
        yield f"1,000 attributes: {name}", f"{start} ({RBF} -a 1000)", 60_000, None, None
        yield f"100 classes: {name}", f"{start} ({RBF} -c 100 -n 200)", 200_000, None, None
        yield f"3,000 labels: {name}", f"{start} ({FILE})", 100_000 if "Tree" in name else 1_000_000, many_labels, None
        yield f"sparse, 50,000 attributes: {name}", f"{start} ({FILE})", 500, sparse, None
    yield "sparse, 50,000 attributes: SGD", f"-l functions.SGD -s ({FILE})", 2000, sparse, None
    yield "`-f 1`", "-l trees.HoeffdingTree -f 1", 30_000, None, None
    yield "`-o`", "-l trees.HoeffdingTree -o ({file}.out)", 2_000_000, None, None
    yield "gzip, against MOA on the plain file", f"-s ({FILE})", 1_000_000, generated, as_gzip
    yield "CSV, against MOA on ARFF", f"-s ({FILE})", 1_000_000, generated, as_csv


def lines(moa, folder, repeats, only=""):
    """Start-up is the time of the same task on ten rows, in a file of ten."""

    def commands(options, rows, write, convert):
        file = folder / f"wide{rows}.arff"
        if write:
            write(file, rows)
        theirs = f"EvaluatePrequential {options.format(file=file)} -i {rows}"
        ours = theirs.replace(FILE.format(file=file), convert(file)) if convert else theirs
        return [*MOAPY, "run", ours], moa.command(theirs)

    for name, options, rows, write, convert in cases():
        if only in name:
            pairs = [command for length in (10, rows) for command in commands(options, length, write, convert)]
            usage(pairs[0])
            tiny, moa_tiny, whole, moa_whole = (used.seconds for used in best_of(repeats, pairs))
            yield name, f"{whole:.2f}", f"{moa_whole:.2f}", f"{(moa_whole - moa_tiny) / max(whole - tiny, 0.01):.1f}x"


def one_row_a_call():
    ours, river = (
        float(usage([sys.executable, "-c", ONE_ROW_A_CALL.format(**side)]).output) for side in (IN_MOAPY, IN_RIVER)
    )
    return f"{ours * 50:.1f} µs", f"{river * 50:.1f} µs", f"{river / ours:.1f}x"
