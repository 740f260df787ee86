"""Time moapy, MOA and River on the same work, and print the tables of docs/speed.md."""

import argparse
import platform
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import app, experiments, from_python, growth, wide
from benchmarks.cases import CASES, RBF
from benchmarks.drift_cases import DRIFT_CASES
from benchmarks.ensemble_cases import ENSEMBLE_CASES
from benchmarks.learner_cases import LEARNER_CASES
from benchmarks.processes import MOAPY, best_of, usage
from moapy.bridge.jar import Moa, MoaFailure
from moapy.core.workers import usable_cores

TINY = f"EvaluatePrequential -l trees.HoeffdingTree -s {RBF} -i 1000 -f 1000"
LONG = f"EvaluatePrequential -l trees.HoeffdingTree -s {RBF} -i 100000000"


def line(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def table(*headings):
    print()
    line(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")


def rate(rows_a_second):
    return f"{rows_a_second / 1e6:.3g}M" if rows_a_second >= 999_500 else f"{rows_a_second / 1e3:.3g}k"


def ratio(times):
    return f"{times:.1f}x" if times < 100 else f"{times:.0f}x"


def river_rate(work, file):
    """In a process of its own: a child's peak memory starts from its parent's."""
    program = f"from benchmarks.river_side import rows_a_second; print(rows_a_second({work!r}, {str(file)!r}))"
    return float(subprocess.check_output([sys.executable, "-c", program]))


def time_case(case, moa, folder, options):
    """Print the case's line, and return moapy's ratios to MOA. docs/speed.md says how start-up is left out."""
    file = folder / "in.arff"
    if case.file_of or case.data_set:
        stream = case.file_of or f"ArffFileStream -f ({next(options.data.glob(f'{case.data_set}.arff*'))})"
        usage([*MOAPY, "run", f"WriteStreamToARFFFile -s ({stream}) -m {case.rows} -f ({file})"])
    tiny, whole = (case.task.format(rows=rows, file=file, out=folder / "out.arff") for rows in (case.few, case.rows))
    usage([*MOAPY, "run", whole])  # compiles
    (folder / "out.arff").unlink(missing_ok=True)
    engines = (lambda task: [*MOAPY, "run", task], lambda task: [*MOAPY, "run", "--threads=1", task], moa.command)
    commands = [engine(task) for task in (tiny, whole) for engine in engines]
    # Each run writes a new file, or it would be charged for dropping the last one's.
    used = best_of(options.repeats, commands, tidy=lambda: (folder / "out.arff").unlink(missing_ok=True))
    if "Regression" in case.task:
        ours, single, theirs = (case.rows / float(run.output.splitlines()[-1].split(",")[1]) for run in used[3:])
    else:
        ours, single, theirs = (case.rows / (used[3 + i].seconds - used[i].seconds) for i in range(3))
    if min(ours, single) <= 0:
        sys.exit(f"{case.name} is too short to tell from start-up on this machine: give more --repeats")
    river = river_rate(case.river, file) if case.river else None
    line(
        case.name,
        *map(rate, (ours, single, theirs)),
        rate(river) if river else "",
        *map(ratio, (ours / theirs, single / theirs)),
        ratio(ours / river) if river else "",
        f"{used[3].megabytes:.0f} / {used[5].megabytes:.0f}",
    )
    return ours / theirs, single / theirs


def throughput(cases, moa, folder, options):
    table("rows a second", "moapy", "1 thread", "MOA", "River", "to MOA", "1 thread", "to River", "MB, moapy / MOA")
    groups = {}
    for case in cases:
        groups.setdefault(case.group, []).append(time_case(case, moa, folder, options))
    table("geometric mean", "to MOA", "1 thread")
    for group, ratios in groups.items():
        line(group, *(ratio(statistics.geometric_mean(column)) for column in zip(*ratios, strict=True)))


def start_up(moa, folder, repeats):
    commands = {
        "a tiny task, warm cache": [*MOAPY, "run", TINY],
        "the same by `moa.DoTask`": moa.command(TINY)[:-1],
        "the same by `moa.DoTask -S`": moa.command(TINY),
        "`moapy check`": [*MOAPY, "check", TINY],
    }
    cold = usage([*MOAPY, "run", TINY], MOAPY_CACHE=str(folder / "cache"))
    table("whole process", "seconds", "MB")
    rows = {"a tiny task, cold cache": cold, **dict(zip(commands, best_of(repeats, commands.values()), strict=True))}
    for name, used in {**rows, "HoeffdingTree on 100M rows of RandomRBF": usage([*MOAPY, "run", LONG])}.items():
        line(name, f"{used.seconds:.2f}", f"{used.megabytes:.0f}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="just the cases whose group or name has this text")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command, of which the fastest counts")
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="has casp, house16H, blogData_train and elecNormNew as ARFF"
    )
    parser.add_argument("--moa-jar", help="default: $MOA_JAR, or capymoa's")
    options = parser.parse_args()
    try:
        moa = Moa.find(options.moa_jar)
    except MoaFailure as error:
        sys.exit(str(error))
    print(f"{platform.machine()}, {usable_cores()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        every_case = CASES + DRIFT_CASES + ENSEMBLE_CASES + LEARNER_CASES
        possible = [case for case in every_case if options.data or not case.data_set]
        if cases := [case for case in possible if options.only in f"{case.group} {case.name}"]:
            throughput(cases, moa, Path(folder), options)
        if options.only in "start-up":
            start_up(moa, Path(folder), options.repeats)
        if options.only in "wide":
            table("seconds", "command", "Python", "app", "MOA", "to MOA, without start-up")
            for cells in wide.lines(moa, Path(folder), options.repeats):
                line(*cells)
        if options.only in "python":
            table("HoeffdingTree, µs a row", "moapy", "River", "to River")
            for cells in from_python.lines(options.repeats):
                line(*cells)
        if options.only in "growth":
            table("ten times the rows", "rows", "ns a row", "at 10x", "MB", "at 10x")
            for cells in growth.lines(Path(folder), options.repeats):
                line(*cells)
        if options.only in "experiments":
            table("experiments", "")
            for cells in experiments.lines(Path(folder), options.repeats):
                line(*cells)
    if options.only in "app":
        table("the app", "")
        for cells in app.lines(options.repeats):
            line(*cells)


if __name__ == "__main__":
    main()
