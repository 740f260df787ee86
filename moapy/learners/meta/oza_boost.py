import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.detectors.adwin import DEFAULT_DELTA
from moapy.learners.meta.adwin_bagging import LeveragingBag
from moapy.learners.meta.poisson import Poisson, poisson
from moapy.learners.meta.watched import NO_MEMBER, WatchedMembers, WatchingEnsemble
from moapy.options.kinds import Flag

_ROWS_TO_VOTE_ALONE = 200.0


class OzaBoost(WatchingEnsemble, name="meta.OzaBoost"):
    """Online boosting: a row weighs more for the next member if the last one got it wrong.

    Members vote by their accuracy, up to the first that is wrong more often than right, or has never been. If that
    is the very first, it votes alone.
    """

    reference = "Oza and Russell, Online bagging and boosting, AISTATS 2001"

    pure = Flag("pureBoost", "p", "Use the weights as they are, not as the means of Poisson numbers.")

    def build(self, header: Header, seed: int) -> "Booster":
        booster = Booster(self, header, seed, DEFAULT_DELTA, adapts=False, coded=False, samme=False)
        booster.populate()
        return booster


class OzaBoostAdwin(OzaBoost, name="meta.OzaBoostAdwin"):
    """Online boosting that resets its worst member whenever ADWIN finds that the error of any has risen."""

    reference = (
        "Bifet, Holmes, Pfahringer, Kirkby and Gavalda, New ensemble methods for evolving data streams, KDD 2009"
    )

    delta = LeveragingBag.delta
    output_codes = LeveragingBag.output_codes
    samme = Flag("same", "e", "Weigh rows and members as SAMME does, for more than two classes.")
    reports_changes = True

    def build(self, header: Header, seed: int) -> "Booster":
        booster = Booster(self, header, seed, self.delta, adapts=True, coded=self.output_codes, samme=self.samme)
        booster.populate()
        return booster


class Booster(WatchedMembers):
    """`tallies[i]` has the boosted weight of the rows that member i got right, and of those it got wrong."""

    __state__ = State(learned="tallies")

    def __init__(
        self, options: OzaBoost, header: Header, seed: int, delta: float, *, adapts: bool, coded: bool, samme: bool
    ) -> None:
        super().__init__(options, header, Poisson(1.0, JavaRandom(seed)), delta, coded)
        self.pure, self.adapts = options.pure, adapts
        self.other_classes = max(header.classes - 1.0, 1.0) if samme else 1.0
        self.least_say = math.log(self.other_classes)
        self.tallies = np.zeros((options.ensemble_size, 2))

    def say(self, i: int) -> float:
        """Return the weight of a member's vote, which is NaN until it has been judged."""
        error = self.tallies[i, 1] / (self.tallies[i, 0] + self.tallies[i, 1])
        return self.least_say + (0.0 if error == 0.0 or error > 0.5 else math.log((1.0 - error) / error))

    def add_vote(self, i: int, member_votes: Floats, votes: Floats) -> bool:
        """Say whether the members after this one vote too."""
        say = self.say(i)
        if not (say > 0.0 or self.members[i].coded):
            if i == 0 and self.tallies[0, 0] + self.tallies[0, 1] > _ROWS_TO_VOTE_ALONE:  # or else nobody would vote
                copy_into(votes, member_votes)
            return False
        for label in range(len(votes)):
            votes[label] += member_votes[label] * say if member_votes[label] else 0.0
        return True

    @outlined
    def predict(self, x: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        for i in range(len(self.members)):
            self.vote(i, x, self.member_votes[0])
            if not self.add_vote(i, self.member_votes[0], votes):
                break
        self.make_finite(votes)

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        fill(votes, 0.0)
        boost, label, voting, seen = 1.0, y, True, self.trained_weight + weight
        for i in range(len(self.members)):
            member = self.members[i]
            times = boost if self.pure else float(poisson(boost * self.other_classes, self.random()))
            label = self.label_for(i, y, times > 0.0, label)
            wrong = member.teach(x, label, weight * times, self.member_votes[0])
            member.started = True
            voting = voting and self.add_vote(i, self.member_votes[0], votes)
            self.tallies[i, np.uint64(wrong)] += boost * weight
            boost *= seen / (2.0 * self.tallies[i, np.uint64(wrong)])
            if self.adapts:
                member.errors.add(1.0 * wrong)
        self.make_finite(votes)
        worst = self.reset_if_changed() if self.adapts else NO_MEMBER
        if worst != NO_MEMBER:
            fill(self.tallies[worst], 0.0)
