"""Declaring what a compiled class has learned, and changing that without losing stored models."""

import io
import math
import zipfile

import numpy as np
import pytest

import moapy
from moapy.core.arrays import record_type, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates
from moapy.core.state import BadState, LaterState, State, require
from moapy.core.state_archive import read_state, write_state
from moapy.core.state_steps import Added, Converted, Renamed
from moapy.core.state_transfer import restored, state_of
from tests.laws.states import STORED, undeclared_changes


class Log(Compiled):
    __state__ = State(learned="count least", growing="entries", scratch="last")

    def __init__(self, limit=9):
        self.limit, self.count, self.least, self.last = limit, 0, math.inf, 0.0
        self.entries = np.zeros(0, record_type(value=np.float64, row=np.int32))

    def __check__(self, _):
        require(count=0 <= self.count <= len(self.entries))

    @allocates
    def add(self, value):
        self.entries = with_room(self.entries, self.count + 1)
        self.entries[self.count].value, self.entries[self.count].row = value, self.count
        self.count, self.last = self.count + 1, value


class Journal(Compiled):
    """Log, some versions on."""

    __state__ = State(
        learned="rows fading total lowest",
        growing="entries",
        growing_scratch="work",
        as_long_as="entries",
        steps=[
            Renamed("count", "rows"),
            Added("fading"),
            Added("total", lambda old: old["entries"]["value"].sum()),
            Renamed("entries.value", "entries.target"),
            Added("entries.weight", 1.0),
            Converted("lowest is at most 0", lambda old: old | {"lowest": min(old["least"], 0.0)}),
        ],
    )

    def __init__(self):
        self.rows, self.fading, self.total, self.lowest, self.work = 0, 0.5, 0.0, 1.0, np.zeros(0)
        self.entries = np.zeros(0, record_type(weight=np.float64, target=np.float64))


class Holder(Compiled):
    __state__ = State(learned="held", steps=[Converted("held", lambda old: {"held": old})])

    def __init__(self, held):
        self.held = held


class Forgetful(Log):
    __state__ = State()

    def __init__(self):
        super().__init__()
        self.calls = 0

    def call(self):
        self.calls += 1


class Misspelt(Log):
    __state__ = State(learned="cuont")


def stored(instance):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        write_state(archive, state_of(instance))
    return read_state(zipfile.ZipFile(file))


@pytest.fixture
def log():
    log = Log()
    log.add(2.0)
    log.add(3.0)
    return log


def test_learned_fields_come_from_the_file_and_the_rest_from_the_fresh_object(log):
    assert stored(log).keys() == {"count", "least", "entries"}
    fresh = Log(limit=4)
    loaded = restored(fresh, stored(log) | {"scratch_of_old": 1})
    loaded.add(4.0)
    assert (loaded.limit, loaded.least, loaded.entries["value"].tolist()) == (4, math.inf, [2.0, 3.0, 4.0])
    assert (fresh.count, log.count) == (0, 2)


def test_steps_bring_old_state_up_to_date_once_whatever_the_class_is_called(log):
    journal = restored(Journal(), stored(log))
    for each in (journal, restored(Journal(), stored(journal))):
        assert (each.rows, each.fading, each.total, each.lowest, len(each.work)) == (2, 0.5, 5.0, 0.0, 2)
        assert each.entries.tolist() == [(1.0, 2.0), (1.0, 3.0)]


def test_an_object_can_move_into_a_holder_at_any_version(log):
    for old in (log, restored(Journal(), stored(log))):
        holder = restored(Holder(Journal()), stored(old))
        assert restored(Holder(Journal()), stored(holder)).held.total == 5.0


def test_state_of_a_later_version_is_refused(log):
    with pytest.raises(LaterState):
        restored(Log(), stored(restored(Journal(), stored(log))))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"count": 3}, "held.count has a value"),
        ({"count": 1.0}, "held.count has another type"),
        ({"count": 2**63}, "held.count is too large"),
        ({"entries": np.zeros(2)}, "held.entries"),
        ({"entries": np.zeros(2, [("value", "f8")])}, "held.entries.row is missing"),
    ],
)
def test_unsound_state_is_refused_by_its_place(log, change, cause):
    with pytest.raises(BadState, match=cause):
        restored(Holder(Log()), stored(log) | change)


def test_the_law_finds_a_field_that_was_not_declared():
    (used := Forgetful()).call()
    assert list(undeclared_changes(used, Forgetful())) == ["Forgetful.calls"]


def test_a_name_that_is_no_field_is_an_error():
    with pytest.raises(moapy.MoapyError, match="names cuont"):
        state_of(Misspelt())


def point_at_root(state):
    links = state["branches"]["nodes"]["first_child"]
    links[np.flatnonzero(links > np.arange(len(links)))[-1]] = 0


def close_free_list(state):
    first = state["free_runs"].max()
    state["leaves"]["nodes"]["parent"][first] = first


def close_page_list(state):
    counts = state["seen"]["nominal"]
    counts["next_page"][1] = counts["first_page"][0]


def adopt_root(state):
    tree = state["tree"]
    tree["nodes"]["children"][tree["root"], 0] = tree["root"]


def loop_cut_points(state):
    points = max((rule["evidence"]["cut_points"] for rule in state["rules"]), key=lambda points: points["used"])
    points["nodes"]["children"][points["used"] - 1, 0] = 1


@pytest.mark.parametrize(
    ("sample", "make_cycle"),
    [
        ("HoeffdingTree", point_at_root),
        ("HoeffdingAdaptiveTree-alternate", close_free_list),
        ("NaiveBayes-paged", close_page_list),
        ("FIMTDD", adopt_root),
        ("AMRulesRegressor", loop_cut_points),
    ],
)
def test_a_cycle_is_refused(sample, make_cycle):
    loaded = moapy.load_model(next(path for path in STORED if path.stem == sample))
    with zipfile.ZipFile("cycle.moa", "w") as archive:
        loaded.save("sound.moa")
        archive.writestr("model.json", zipfile.ZipFile("sound.moa").read("model.json"))
        make_cycle(state := state_of(loaded.model))
        write_state(archive, state)
    with pytest.raises(moapy.DataError, match=r"damaged: .* has a value that it cannot have"):
        moapy.load_model("cycle.moa")


def test_a_tree_must_have_a_list_for_each_run_that_it_may_free():
    loaded = moapy.load_model(next(path for path in STORED if path.stem == "HoeffdingAdaptiveTree-alternate"))
    fresh, state = loaded.learner.build(loaded.header, 1), state_of(loaded.model)
    with pytest.raises(BadState, match="free_runs"):
        restored(fresh, state | {"free_runs": state["free_runs"][:1]}, Columns(loaded.header.label_counts(), 3))
