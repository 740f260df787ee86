"""Shapes of input that nothing was tuned to, through the command line, Python and the app."""

import gzip
import shutil
import sys

import numpy as np

from benchmarks.app import in_app
from benchmarks.cases import RBF, TREE
from benchmarks.processes import MOAPY, best_of, usage
from moapy.tasks.task import parse_task

SLOWNESS = {"Perceptron": 1, "NaiveBayes": 2, "HoeffdingTree": 4, "AdaptiveRandomForest -s 10": 300}
FILE = "ArffFileStream -f ({file})"
IN_PYTHON = """
import sys, time, moapy
moapy.run(sys.argv[1])
began = time.perf_counter()
moapy.run(sys.argv[2])
print(time.perf_counter() - began)
"""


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
    with path.open("rb") as plain, gzip.open(f"{path}.gz", "wb", 3) as packed:
        shutil.copyfileobj(plain, packed)
    return f"ArffFileStream -f ({path}.gz)"


def as_csv(path):
    """Line by line, since a child's peak memory starts from its parent's."""
    with path.open() as arff, path.with_suffix(".csv").open("w") as csv:
        csv.write(",".join(f"c{i}" for i in range(11)) + "\n")
        csv.writelines(line for line in arff if line[0] not in "@\n")
    return f"CsvFileStream -f ({path.with_suffix('.csv')})"


def as_parquet(path):
    as_csv(path)
    convert = "import sys, pyarrow.csv as c, pyarrow.parquet as p; p.write_table(c.read_csv(sys.argv[1]), sys.argv[2])"
    usage([sys.executable, "-c", convert, path.with_suffix(".csv"), path.with_suffix(".parquet")])
    return f"ParquetFileStream -f ({path.with_suffix('.parquet')})"


def cases():
    """Yield the name, the task, the rows, what writes any file, and what makes moapy's own form of that."""
    wide, many_classes, on_file = f"-s ({RBF} -a 1000)", f"-s ({RBF} -c 100 -n 200)", f"-s ({FILE})"
    for name, slowness in SLOWNESS.items():
        task = f"EvaluatePrequential -l ({name})"
        yield f"1,000 attributes: {name}", f"{task} {wide}", 300_000 // slowness, None, None
        yield f"100 classes: {name}", f"{task} {many_classes}", 1_000_000 // slowness, None, None
        yield f"3,000 labels: {name}", f"{task} {on_file}", 2_000_000 // slowness**2 + 500, many_labels, None
        if slowness < 10:
            yield f"sparse, 50,000 attributes: {name}", f"{task} {on_file}", 2000 // slowness, sparse, None
    task = "EvaluatePrequential -l HoeffdingTree"
    yield "`-f 1`", f"{task} -f 1", 50_000, None, None
    yield "`-o`", f"{task} -o ({{file}}.out)", 2_000_000, None, None
    for name, convert in {"gzip": as_gzip, "CSV": as_csv, "Parquet": as_parquet}.items():
        yield f"{name}, against MOA on plain ARFF", f"EvaluatePrequential {on_file}", 2_000_000, generated, convert
    yield "chunks of 10 rows", "EvaluateInterleavedChunks -c 10", 2_000_000, None, None
    yield "a held-out test of 10 rows every 10", "EvaluatePeriodicHeldOutTest -f 10 -n 10", 100_000, None, None


def lines(moa, folder, repeats, only=""):
    """Start-up is the time of the same task on 20 rows, in a file of 20."""

    def tasks(task, rows, write, convert):
        file = folder / f"wide{rows}.arff"
        if write:
            write(file, rows)
        theirs = f"{task.format(file=file)} -i {rows}"
        return theirs.replace(FILE.format(file=file), convert(file)) if convert else theirs, str(parse_task(theirs))

    for name, task, rows, write, convert in cases():
        if only in name:
            (tiny, moa_tiny), (whole, moa_whole) = (tasks(task, length, write, convert) for length in (20, rows))
            commands = [[*MOAPY, "run", tiny], moa.command(moa_tiny), [*MOAPY, "run", whole], moa.command(moa_whole)]
            usage(commands[0])
            start, moa_start, ours, theirs = (used.seconds for used in best_of(repeats, commands))
            in_python = float(usage([sys.executable, "-c", IN_PYTHON, tiny, whole]).output)
            in_window = min(in_app("run", whole) for _ in range(2))
            seconds = (f"{each:.2f}" for each in (ours, in_python, in_window, theirs))
            yield name, *seconds, f"{(theirs - moa_start) / max(ours - start, 0.02):.1f}x"
