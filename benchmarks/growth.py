"""Time a row and peak memory, at one length and at ten times that."""

from benchmarks.cases import RBF
from benchmarks.processes import MOAPY, best_of
from benchmarks.wide import FILE, as_csv, as_gzip, as_parquet, generated

DRIFTING = "-s (RecurrentConceptDriftStream -s SEAGenerator -d (SEAGenerator -f 3) -x 50000 -y 50000 -z 100000)"
CASES = {
    "NaiveBayes": (f"EvaluatePrequential -s {RBF} -i {{rows}}", 10_000_000),
    "HoeffdingTree": (f"EvaluatePrequential -l HoeffdingTree -s {RBF} -i {{rows}}", 5_000_000),
    "AMRulesRegressor": ("EvaluatePrequentialRegression -l AMRulesRegressor -s FriedmanGenerator -i {rows}", 1_000_000),
    "LeveragingBag, with drifts": (f"EvaluatePrequential -l LeveragingBag {DRIFTING} -i {{rows}}", 500_000),
    "kNN": (f"EvaluatePrequential -l kNN -s {RBF} -i {{rows}}", 200_000),
    "delayed cross-validation": ("EvaluatePrequentialDelayedCV -i {rows}", 2_000_000),
    "ImbalancedStream": ("EvaluatePrequential -s ImbalancedStream -i {rows}", 3_000_000),
    "`-o`": ("EvaluatePrequential -o ({file}.out) -i {rows}", 5_000_000),
    "writing ARFF": ("WriteStreamToARFFFile -f ({file}.out) -m {rows}", 1_000_000),
}
FILES = {"ARFF": lambda file: FILE.format(file=file), "gzip": as_gzip, "CSV": as_csv, "Parquet": as_parquet}
FILE_ROWS = 500_000


def lines(folder, repeats):
    def line(name, tasks, rows):
        commands = [[*MOAPY, "run", task] for task in tasks]
        best_of(1, commands[:1])  # compiles
        start, *used = best_of(repeats, commands, tidy=lambda: (folder / "long.out").unlink(missing_ok=True))
        times = (f"{(used[i].seconds - start.seconds) / (10**i * rows) * 1e9:,.0f}" for i in (0, 1))
        return name, f"{rows:,}", *times, *(f"{each.megabytes:.0f}" for each in used)

    for name, (task, rows) in CASES.items():
        yield line(name, [task.format(rows=n, file=folder / "long") for n in (20, rows, 10 * rows)], rows)
    files = {n: folder / f"long{n}.arff" for n in (20, FILE_ROWS, 10 * FILE_ROWS)}
    for rows, file in files.items():
        generated(file, rows)
    for name, convert in FILES.items():
        yield line(f"reading {name}", [f"EvaluatePrequential -s ({convert(f)})" for f in files.values()], FILE_ROWS)
