"""Ensembles in which each member has its own detectors, and is replaced on its own: forests and random patches."""

import math
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, first_largest
from moapy.core.compiled import Compiled, allocates, clone, exchange, outlined, restore
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, require
from moapy.core.state_steps import Added
from moapy.detectors.adwin import ADWINChangeDetector
from moapy.detectors.detector import ChangeDetector
from moapy.learners.learner import Learner
from moapy.learners.meta.ensemble import Ensemble
from moapy.learners.meta.members import MAX_MEMBERS, summarise_members, weigh
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import Model
from moapy.options.kinds import JAVA_FLOAT_MAX, Choice, Flag, Float, Int, Part

SUBSPACE_MODES = ("Specified m (integer value)", "sqrt(M)+1", "M-(sqrt(M)+1)", "Percentage (M * (m / 100))")
ABSENT, WAITING, PROMOTED = range(3)
"""The states of an understudy."""


class AdaptingEnsemble(Learner):
    ensemble_size = Int("ensembleSize", "s", 100, "Number of members.", 1, MAX_MEMBERS)
    subspace_mode = Choice(
        "mFeaturesMode", "o", SUBSPACE_MODES[-1], SUBSPACE_MODES, "How many of the M inputs are drawn, given -m."
    )
    subspace_size = Int(
        "mFeaturesPerTreeSize", "m", 60, "Inputs drawn, or their percentage. If negative, those left out."
    )
    mean_weight = Float("lambda", "a", 6.0, "Mean of the Poisson weights.", 1.0, JAVA_FLOAT_MAX)
    drift_detector = Part(
        "driftDetectionMethod", "x", ChangeDetector, ADWINChangeDetector(delta=1e-3), "Says when to replace a member."
    )
    warning_detector = Part(
        "warningDetectionMethod",
        "p",
        ChangeDetector,
        ADWINChangeDetector(delta=1e-2),
        "Says when to start its successor.",
    )
    no_drift_detection = Flag("disableDriftDetection", "u", "Never replace a member.")
    no_background_learner = Flag("disableBackgroundLearner", "q", "Train no successors: a member starts afresh.")

    def inputs_asked_for(self, inputs: int) -> int:
        """Return what -o and -m come to, which may be out of range."""
        size, root = self.subspace_size, math.floor(math.sqrt(inputs) + 0.5) + 1
        share = math.floor(inputs * ((100 + size if size < 0 else size) / 100.0) + 0.5)
        return (size, root, inputs - root, share)[SUBSPACE_MODES.index(self.subspace_mode)]


class Member(Compiled):
    """A model, and the one that trains in the background from a warning on, to take its place at a drift."""

    __state__ = State(
        learned="model understudy_state drift warning hits rows seeds",
        scratch="later_votes",
        learned_if={"understudy": lambda member: member.understudy_state == WAITING},
        steps=[Added("seeds")],
    )

    def __init__(self, options: AdaptingEnsemble, model: Model, understudy: Model, votes: int) -> None:
        self.model, self.understudy, self.understudy_state = model, understudy, ABSENT
        self.drift, self.warning = options.drift_detector.build(), options.warning_detector.build()
        self.hits = self.rows = 0.0
        self.seeds = JavaRandom(0)  # of the models that come to this place, if each has its own
        self.later_votes = np.zeros(votes)

    def __check__(self, _: object) -> None:
        require(understudy_state=self.understudy_state in (ABSENT, WAITING, PROMOTED))

    def measure(self, out: Floats) -> None:
        self.model.measure(out)
        out[1] += self.understudy.size() if self.understudy_state == WAITING else 0


class AdaptingMembers(Ensemble):
    __state__ = State()

    def __init__(
        self,
        options: AdaptingEnsemble,
        models: list[Model],
        votes: int,
        measurements: int,
        seed: int,
        *,
        weighted: bool,
    ) -> None:
        """`models` are three untrained twins."""
        first, poisson = Member(options, models[0], models[1], votes), Poisson(options.mean_weight, JavaRandom(seed))
        super().__init__([first], options.ensemble_size, votes, measurements, poisson)
        self.blank, self.weighted = models[2], weighted
        self.blank_drift, self.blank_warning = options.drift_detector.build(), options.warning_detector.build()
        self.detects = not options.no_drift_detection
        self.warns = self.detects and not options.no_background_learner

    def weigh(self, member: Member, votes: Floats) -> None:
        accuracy = member.hits / member.rows * 100.0
        weigh(votes, accuracy if self.weighted and accuracy > 0.0 else 1.0)

    def signal(self, votes: Floats, y: float) -> float:
        """Return what the detectors watch."""
        return 1.0 * (first_largest(votes) != y)

    def prepare(self, model: Any, member: Member) -> None:
        """Get an untrained model ready to take a member's place."""

    def vote(self, i: int, x: Floats, votes: Floats) -> None:
        self.members[i].model.predict(x, votes)
        self.weigh(self.members[i], votes)

    def train_member(
        self, member: Member, x: Floats, y: float, weight: float, drawn: float, for_understudy: float, votes: Floats
    ) -> None:
        if self.detects:
            member.model.test_train_test(x, y, drawn, votes, member.later_votes)
        else:
            member.model.test_then_train(x, y, drawn, votes)
        hit = first_largest(votes) == y
        self.weigh(member, votes)
        member.hits += weight * hit
        member.rows += weight > 0.0
        if drawn > 0.0 and self.detects:
            if member.understudy_state != ABSENT:
                (member.understudy if member.understudy_state == WAITING else member.model).train(x, y, for_understudy)
            signal = self.signal(member.later_votes, y)
            member.drift.add(signal)
            if self.warns:
                member.warning.add(signal)

    def react(self, member: Member) -> None:
        """Call this after a row that the member has learned."""
        if member.warning.changed | member.drift.changed:
            self.renew(member)

    @outlined
    def renew(self, member: Member) -> None:
        if member.warning.changed:
            self.recruit(member.understudy, member)
            member.understudy_state = WAITING
            restore(member.warning, self.blank_warning)
        if member.drift.changed:
            member.hits = member.rows = 0.0
            if member.understudy_state == ABSENT:
                self.recruit(member.model, member)
                restore(member.drift, self.blank_drift)
            elif member.understudy_state == WAITING:
                exchange(member.model, member.understudy)
                restore(member.understudy, self.blank)
                restore(member.drift, self.blank_drift)
                restore(member.warning, self.blank_warning)
                member.understudy_state = self.state_after_promotion()

    def state_after_promotion(self) -> int:
        return ABSENT

    @allocates
    def recruit(self, place: Model, member: Member) -> None:
        fresh = clone(self.blank)
        self.prepare(fresh, member)
        fresh.carry_over(member.model)
        exchange(place, fresh)

    def summarise(self, measured: Floats, out: Floats) -> None:
        summarise_members(measured, out)
