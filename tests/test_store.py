import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from moapy.core.errors import MoapyError
from moapy.experiments.store import FORMAT, State, Store

FORMAT_1 = Path(__file__).with_name("stored") / "format_1.sql"


def test_a_store_in_format_1_opens_whole():
    with closing(sqlite3.connect("runs.sqlite")) as database:
        database.executescript(FORMAT_1.read_text())
    with closing(Store(Path("runs.sqlite"))) as store:
        (run,) = store.records("app")
        assert (run.task, run.state, run.name) == ("EvaluatePrequential -i 20 -f 10", State.FINISHED, "mine")
        np.testing.assert_array_equal(store.curve(run.id, "curve").values, [[10, 50.5], [20, np.nan]])
        assert store.report(run.id, "model") == ["a leaf"]


def test_a_long_curve_comes_back_exactly_and_goes_with_its_run():
    rows = np.random.default_rng(0).random((120_000, 2))
    with closing(Store(Path("runs.sqlite"))) as store:
        run = store.add("app", "task", "moapy", "Classification", "")
        store.extend(run, "curve", ("a", "b"), rows)
        np.testing.assert_array_equal(store.curve(run, "curve").values, rows)
        store.delete(run)
        assert not len(store.curve(run, "curve"))


def test_a_later_format_or_another_file_is_refused_and_left_alone():
    with closing(sqlite3.connect("later.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    Path("other.sqlite").write_text("notes " * 100)
    for path, cause in ((Path("later.sqlite"), "later moapy"), (Path("other.sqlite"), "not a database")):
        before = path.read_bytes()
        with pytest.raises(MoapyError, match=cause):
            Store(path)
        assert path.read_bytes() == before
