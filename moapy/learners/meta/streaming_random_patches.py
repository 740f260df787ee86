import bisect
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, broadcast, clone, outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, are_distinct, require
from moapy.core.workers import Workers
from moapy.detectors.adwin import ADWINChangeDetector
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.adapting import PROMOTED, SUBSPACE_MODES, AdaptingEnsemble, AdaptingMembers, Member
from moapy.learners.meta.adaptive_random_forest import AdaptiveRandomForest
from moapy.learners.meta.coupled import CoupledMembers, LeaderAndAssistants, Rota
from moapy.learners.meta.members import member_measurements
from moapy.learners.model import Model
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.learners.wording import section
from moapy.options.kinds import JAVA_INT_MAX, Choice, Int, Part

_SUBSPACES, _RESAMPLING, _PATCHES = _METHODS = ("Random Subspaces", "Resampling (bagging)", "Random Patches")
_MOST_INPUTS_LISTED = 20
_FOREVER = 2**62


class StreamingRandomPatches(Classifier, AdaptingEnsemble, name="meta.StreamingRandomPatches"):
    """An ensemble of any classifier, each member with inputs and weights of its own, and replaced when it drifts.

    A warning starts a member with new inputs in the background, and a drift puts it in the old one's place. With
    ADWIN as both detectors the members run on several cores, with the same result as on one.

    As in MOA, a member that has taken another's place learns each row twice until its next warning.
    """

    reference = "Gomes, Read and Bifet, Streaming random patches for evolving data stream classification, ICDM 2019"

    base_learner = Part(
        "baseLearner", "l", Classifier, HoeffdingTree(grace_period=50, split_confidence=0.01), "The kind of member."
    )
    subspace_mode = Choice("subspaceMode", "o", SUBSPACE_MODES[-1], SUBSPACE_MODES, AdaptingEnsemble.subspace_mode.help)
    subspace_size = Int("subspaceSize", "m", 60, AdaptingEnsemble.subspace_size.help)
    method = Choice("trainingMethod", "t", _PATCHES, _METHODS, "Whether members draw inputs, weights, or both.")
    drift_detector = AdaptingEnsemble.drift_detector.starting_at(ADWINChangeDetector(delta=1e-5))
    warning_detector = AdaptingEnsemble.warning_detector.starting_at(ADWINChangeDetector(delta=1e-4))
    unweighted_vote = AdaptiveRandomForest.unweighted_vote

    def own_measurements(self) -> tuple[str, ...]:
        return member_measurements(self.base_learner.measurements())

    def patch_size(self, inputs: int) -> int:
        """Return how many inputs a member draws, or 0 if it has them all, which also makes the method resampling."""
        size = self.inputs_asked_for(inputs)
        size += size < 2 and self.subspace_mode == SUBSPACE_MODES[-1]
        size += inputs if size < 0 else 0
        return 0 if self.method == _RESAMPLING or size == 0 or size >= inputs or inputs < 2 else max(size, 1)

    def build(self, header: Header, seed: int) -> "Patches":
        inputs, asked = len(header.inputs), self.patch_size(len(header.inputs))
        size = max(asked, 2) if asked else inputs
        widest = np.sort(np.argsort(-header.label_counts(), kind="stable")[:size])
        models: list[Model] = [
            Patch(self.base_learner.build(_part_of(header, widest), DEFAULT_SEED), widest.copy()) for _ in range(3)
        ]
        patches = Patches(self, header, models, seed, draws_inputs=asked > 0)
        patches.populate()
        if asked:
            listed = (inputs <= _MOST_INPUTS_LISTED or asked == 1) and math.comb(inputs, size) <= JAVA_INT_MAX
            for i, positions in enumerate(self._first_patches(patches, inputs, size, listed)):
                patches.assign(i, positions)
        return patches

    def _first_patches(self, patches: "Patches", inputs: int, size: int, listed: bool) -> Iterator[Ints]:
        """Deal from a list of all combinations, repeated if it is too short, or else of as many random ones."""
        random, members = patches.poisson.random, self.ensemble_size
        if listed:
            count = math.comb(inputs, size)
            return (_combination(inputs, size, index % count) for index in _dealt(random, max(count, members), members))
        drawn = np.empty((members, size), np.int64)
        for positions in drawn:
            patches.draw_inputs(positions)
        return (drawn[index] for index in _dealt(random, members, members))

    def driver_of(self, model: "Patches", header: Header, workers: Workers) -> Driver:
        foreseeable = model.blank_drift.quiet_for() and (model.blank_warning.quiet_for() or not model.warns)
        workers = workers if foreseeable or not model.detects else Workers(1)
        return LeaderAndAssistants(model, header.vote_count, self.measurements(), workers)

    def describe(self, model: "Patches", header: Header) -> Iterator[str]:
        for number, member in enumerate(model.members, 1):
            seen = _part_of(header, member.model.positions)
            names = ", ".join(attribute.name for attribute in seen.inputs) or "no input"
            yield from section(f"member {number}, on {names}", self.base_learner.describe(member.model.model, seen))


def _part_of(header: Header, positions: Ints) -> Header:
    return replace(header, inputs=tuple(header.inputs[position] for position in positions), target_position=None)


def _dealt(random: JavaRandom, items: int, count: int) -> Iterator[int]:
    """Draw indices without replacement, as `take_from` does, from a list that may be too long to make."""
    taken: list[int] = []
    for _ in range(count):
        place = random.next_int(items - len(taken))
        before = bisect.bisect_right(range(len(taken)), place, key=lambda i: taken[i] - i)
        taken.insert(before, place + before)
        yield place + before


def _combination(items: int, size: int, index: int) -> Ints:
    """Return the combination that has this place in the order of a dictionary."""
    chosen: list[int] = []
    for item in range(items):
        if len(chosen) == size:
            break
        starting_here = math.comb(items - item - 1, size - len(chosen) - 1)
        if index < starting_here:
            chosen.append(item)
        else:
            index -= starting_here
    return np.array(chosen, np.int64)


class Patch(Model):
    """A model that sees only some of the inputs."""

    __state__ = State(learned="model positions", scratch="inputs label_counts")

    def __init__(self, model: Model, positions: Ints) -> None:
        super().__init__()
        self.model, self.positions = model, positions
        self.inputs, self.label_counts = np.zeros(len(positions)), np.zeros(len(positions), np.int64)

    def __check__(self, columns: Columns) -> Columns:
        require(positions=are_distinct(self.positions, columns.inputs))
        return columns.only(self.positions)

    @outlined
    def take_inputs(self, label_counts: Ints) -> None:
        for i in range(len(self.positions)):
            self.label_counts[i] = label_counts[self.positions[i]]
        broadcast(self.model, "take_inputs", self.label_counts)

    def carry_over(self, used: Self) -> None:
        self.model.carry_over(used.model)

    def look_at(self, x: Floats) -> None:
        for i in range(len(self.positions)):
            self.inputs[i] = x[np.uint64(self.positions[i])]

    def predict(self, x: Floats, votes: Floats) -> None:
        self.look_at(x)
        self.model.predict(self.inputs, votes)

    def train(self, x: Floats, y: float, weight: float) -> None:
        self.look_at(x)
        self.model.train(self.inputs, y, weight)

    def test_then_train(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.look_at(x)
        self.model.test_then_train(self.inputs, y, weight, votes)

    def test_train_test(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        self.look_at(x)
        self.model.test_train_test(self.inputs, y, weight, votes, later_votes)

    def size(self) -> int:
        return self.model.size()

    def measure(self, out: Floats) -> None:
        self.model.measure(out)


class Patches(AdaptingMembers, CoupledMembers):
    """New inputs are drawn from the same random numbers as the weights, which couples the members."""

    __state__ = State(learned="seed label_counts", scratch="pool quiet")

    def __init__(
        self, options: StreamingRandomPatches, header: Header, models: list[Model], seed: int, *, draws_inputs: bool
    ) -> None:
        measurements = len(options.base_learner.measurements())
        super().__init__(options, models, header.classes, measurements, seed, weighted=not options.unweighted_vote)
        self.seed, self.resamples = seed, options.method != _SUBSPACES or not draws_inputs
        self.label_counts, self.pool = header.label_counts(), np.zeros(len(header.inputs), np.int64)
        self.quiet = np.zeros(options.ensemble_size, np.int64)

    def __check__(self, columns: Columns) -> None:
        require(label_counts=np.array_equal(self.label_counts, columns.label_counts))

    def take_inputs(self, label_counts: Ints) -> None:
        copy_into(self.label_counts, label_counts)
        for member in self.members:
            member.model.take_inputs(self.label_counts)

    @allocates
    def carry_over(self, used: Self) -> None:
        """MOA's reset leaves the members as they are. Here they go if they cannot adapt, or have other inputs."""
        if not self.detects:
            return
        for position in range(len(self.label_counts)):
            if self.label_counts[position] != used.label_counts[position]:
                return
        self.members = clone(used.members)
        self.random().reseed(self.seed)

    def assign(self, i: int, positions: Ints) -> None:
        copy_into(self.members[i].model.positions, positions)
        self.members[i].model.take_inputs(self.label_counts)

    def draw_inputs(self, positions: Ints) -> None:
        for position in range(len(self.pool)):
            self.pool[position] = position
        self.random().take_from(self.pool, len(self.pool) - len(positions))
        copy_into(positions, self.pool[: len(positions)])

    def prepare(self, model: Patch, member: Member) -> None:
        self.draw_inputs(model.positions)
        model.take_inputs(self.label_counts)

    def state_after_promotion(self) -> int:
        """In MOA it stays the understudy too, and so learns each row twice until the next warning."""
        return PROMOTED

    def draw_weight(self, weight: float) -> float:
        return weight * (self.poisson.draw() if self.resamples else 1)

    def teach(self, i: int, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        self.train_member(self.members[i], x, y, weight, drawn, drawn, votes)

    @outlined
    def teach_all(self, x: Floats, y: float, weight: float) -> None:
        for i in range(len(self.members)):
            drawn = self.draw_weight(weight)
            self.teach(i, x, y, weight, drawn, self.member_votes[i])
            if drawn > 0.0:
                self.react(self.members[i])

    def begin(self) -> None:
        for i in range(len(self.members)):
            self.foresee(i)

    def foresee(self, i: int) -> None:
        member = self.members[i]
        self.quiet[i] = min(
            member.drift.quiet_for() if self.detects else _FOREVER,
            member.warning.quiet_for() if self.warns else _FOREVER,
        )

    def lead(self, rota: Rota, row: int) -> None:
        for i in range(len(self.members)):
            rota.drawn[i, row] = drawn = self.draw_weight(rota.weights[row])
            self.quiet[i] -= drawn > 0.0
            if self.quiet[i] < 0:
                self.catch_up(rota, i, row + 1)
                self.react(self.members[i])
                self.foresee(i)
        rota.release(row + 1)
