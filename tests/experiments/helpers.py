import csv
import re
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from numpy.testing import assert_equal

from moapy.experiments.execution.results import Results
from moapy.experiments.experiment import Experiment
from moapy.experiments.spec_file import parse_spec
from moapy.experiments.store import Store
from tests.helpers import results as timeless


def experiment(text):
    return Experiment(parse_spec(text, Path.cwd()))


def carried_out(plan, store, **where):
    results, seen = Results(store), []
    plan.carry_out(results, seen.append, **where)
    return results, seen[-1]


def opened(name="runs.sqlite"):
    return closing(Store(Path(name)))


def assert_as_alone(trial, results):
    alone = trial.task.run()
    assert results.curve(trial).names == alone.names
    assert_equal(timeless(results.curve(trial)), timeless(alone))


def tidy(folder):
    """Return the table of results, without the columns that depend on the clock."""
    with Path(folder, "results.csv").open(encoding="utf-8", newline="") as file:
        return [{k: v for k, v in row.items() if not re.search("time|RAM-Hours", k)} for row in csv.DictReader(file)]


def stored(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        return db.execute("SELECT count(*) FROM runs").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
