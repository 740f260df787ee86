import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from moapy.core.errors import MoapyError
from moapy.experiments.store import DAMAGED, FORMAT, Store, opened_store
from tests.experiments.helpers import tidy
from tests.helpers import ACCURACY

FORMAT_1 = Path(__file__).with_name("stored") / "format_1.sql"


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


def store_in_format_1():
    """moapy 0.1.0 wrote it: two results of an experiment, and two runs of the app."""
    with closing(sqlite3.connect("runs.sqlite")) as database:
        database.executescript(FORMAT_1.read_text(encoding="utf-8"))
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("runs", "chunks", "reports")]


def test_a_store_in_format_1_opens_whole():
    runs, chunks, reports = store_in_format_1()
    with closing(Store(Path("runs.sqlite"))) as store:
        assert [store.record(run[0])[: len(run)] for run in runs] == runs
        assert [record.name for record in store.records("app")] == ["mine é", ""]
        for run, series in {chunk[1:3] for chunk in chunks}:
            cells = b"".join(chunk[4] for chunk in chunks if chunk[1:3] == (run, series))
            assert store.curve(run, series).values.tobytes() == cells
        assert [json.dumps(store.report(run, kind)) for run, kind, _ in reports] == [text for *_, text in reports]


def test_the_results_in_a_store_of_format_1_can_be_reported_and_are_not_reused(moapy_command):
    _, chunks, _ = store_in_format_1()
    Path("s.toml").write_text(
        'task = "EvaluateInterleavedTestThenTrain -s SEAGenerator -i 200 -f 100"\nlearners = ["NaiveBayes", "NoChange"]'
    )
    assert "2 of 2 runs have" in moapy_command("experiment", "s.toml", "--store=runs.sqlite", "--stored").stderr
    last_rows = [np.frombuffer(cells).reshape(2, -1)[-1] for *_, cells in chunks[:2]]
    position = json.loads(chunks[0][3]).index(ACCURACY)
    assert [float(row[ACCURACY]) for row in tidy("s-report")] == [row[position] for row in last_rows]
    assert (
        "for 2 of them the stored result was made by other code"
        in moapy_command("experiment", "s.toml", "--store=runs.sqlite").stderr
    )


def test_the_store_shares_no_memory_as_a_network_folder_cannot():
    store_in_format_1()
    Path("runs.sqlite-shm").mkdir()  # so that file cannot be made
    with closing(Store(Path("runs.sqlite"))) as first, closing(Store(Path("runs.sqlite"))) as second:
        assert second.record(first.add("app", "task", "moapy", "", "")).task == "task"
        assert not Path("runs.sqlite-wal").exists()


def test_no_flipped_bit_changes_what_is_read_in_silence():
    def read():
        """Return nothing if the run is reported as damaged, or it or its report is gone."""
        with opened_store(Path("copy")) as store:
            (record,) = store.records("app") or [None]
            if record is None or record.message == DAMAGED or store.report(record.id, "model") is None:
                return None
            return record, store.curve(record.id, "curve").csv(), store.report(record.id, "model")

    with closing(Store(Path("copy"))) as store:
        run = store.add("app", "task", "moapy", "Classification", "")
        for row in ([1.0, 2.0], [3.0, 4.0]):
            store.extend(run, "curve", ("a", "b"), np.array([row]))
        store.note_latest(run, ("a", "b"), np.array([3.0, 4.0]))
        store.set_report(run, "model", ["a leaf"])
    whole, data, noticed = read(), Path("copy").read_bytes(), 0
    for position in (position for position in range(4096, len(data)) if data[position]):
        Path("copy").write_bytes(data[:position] + bytes([data[position] ^ 1 << position % 8]) + data[position + 1 :])
        try:
            found = read()
        except MoapyError:
            found = None
        assert found in (whole, None), position
        noticed += found is None
    assert noticed > 100


def test_the_database_of_another_program_is_left_alone():
    with closing(sqlite3.connect("theirs")) as database:
        database.execute("CREATE TABLE sales (amount)")
    with pytest.raises(MoapyError, match="another program"):
        Store(Path("theirs"))
