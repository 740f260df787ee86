from moapy.core.arrays import Floats, first_largest
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.core.workers import Workers
from moapy.detectors.adwin import DEFAULT_DELTA, ADWINChangeDetector
from moapy.learners.driver import Driver
from moapy.learners.meta.coupled import CoupledMembers, LeaderAndAssistants, Rota
from moapy.learners.meta.poisson import Poisson
from moapy.learners.meta.watched import WatchedMembers, WatchingEnsemble
from moapy.options.kinds import JAVA_FLOAT_MAX, Choice, Flag, Float

_VARIANTS = ("LeveragingBag", "LeveragingBagME", "LeveragingBagHalf", "LeveragingBagWT", "LeveragingSubag")
_POISSON, _MISTAKES, _HALF, _AT_LEAST_ONCE, _AT_MOST_ONCE = range(5)


class OzaBagAdwin(WatchingEnsemble, name="meta.OzaBagAdwin"):
    """Online bagging that resets its worst member whenever ADWIN finds that the error of any has risen.

    The members run on several cores, with the same result as on one.
    """

    reference = (
        "Bifet, Holmes, Pfahringer, Kirkby and Gavalda, New ensemble methods for evolving data streams, KDD 2009"
    )

    def build(self, header: Header, seed: int) -> "AdwinBag":
        poisson = Poisson(1.0, JavaRandom(seed))
        bag = AdwinBag(self, header, poisson, DEFAULT_DELTA, _POISSON, coded=False)
        bag.populate()
        return bag

    def driver_of(self, model: "AdwinBag", header: Header, workers: Workers) -> Driver:
        return LeaderAndAssistants(model, header.vote_count, self.measurements(), workers)


class LeveragingBag(WatchingEnsemble, name="meta.LeveragingBag"):
    """Bagging with ADWIN and more randomness: larger weights, and perhaps random output codes.

    A member learns a row Poisson(-w) times (LeveragingBag); once if it errs, and else by chance (ME); once or not
    at all, by a coin (Half); 1 + Poisson(1) times (WT); or once if Poisson(1) is not 0 (Subag). Except with ME, the
    members run on several cores, with the same result as on one.
    """

    reference = "Bifet, Holmes and Pfahringer, Leveraging bagging for evolving data streams, ECML PKDD 2010"

    mean_weight = Float("weightShrink", "w", 6.0, "Mean of the weights (with -m LeveragingBag).", 0.0, JAVA_FLOAT_MAX)
    delta = ADWINChangeDetector.delta
    output_codes = Flag("outputCodes", "o", "Let each member tell two random halves of the classes apart.")
    variant = Choice("leveraginBagAlgorithm", "m", _VARIANTS[_POISSON], _VARIANTS, "How weights are drawn.")
    reports_changes = True

    def build(self, header: Header, seed: int) -> "AdwinBag":
        variant = _VARIANTS.index(self.variant)
        poisson = Poisson(self.mean_weight if variant == _POISSON else 1.0, JavaRandom(seed))
        bag = AdwinBag(self, header, poisson, self.delta, variant, coded=self.output_codes)
        bag.populate()
        return bag

    def driver_of(self, model: "AdwinBag", header: Header, workers: Workers) -> Driver:
        if self.variant == _VARIANTS[_MISTAKES]:  # its draws depend on each member's votes
            return super().driver_of(model, header, workers)
        return LeaderAndAssistants(model, header.vote_count, self.measurements(), workers)


class AdwinBag(WatchedMembers, CoupledMembers):
    """A drawn weight that is not positive stands for 0, and is minus the label by which the member is judged."""

    __state__ = State(scratch="quiet")

    def __init__(
        self, options: WatchingEnsemble, header: Header, poisson: Poisson, delta: float, variant: int, *, coded: bool
    ) -> None:
        super().__init__(options, header, poisson, delta, coded)
        self.variant, self.coded, self.quiet = variant, coded, 0

    def draw_weight(self, weight: float) -> float:
        if self.variant == _HALF:
            return weight * (1 - self.random().next_bits(1))
        count = self.poisson.draw()
        return weight * (min(count, 1) if self.variant == _AT_MOST_ONCE else count + (self.variant == _AT_LEAST_ONCE))

    @outlined
    def weight_by_mistakes(self, i: int, x: Floats, label: float, weight: float) -> float:
        member = self.members[i]
        member.model.predict(x, member.later_votes)
        error = member.errors.window.estimate()
        if first_largest(member.later_votes) != label or self.random().next_double() < error / (1.0 - error):
            return weight
        return 0.0

    def teach(self, i: int, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        member = self.members[i]
        wrong = member.teach(x, member.code[int(y)] if drawn > 0.0 else -drawn, max(drawn, 0.0), votes)
        if weight > 0.0:
            member.errors.add(1.0 * wrong)
            member.started = True

    @outlined
    def teach_all(self, x: Floats, y: float, weight: float) -> None:
        label = y
        for i in range(len(self.members)):
            by_mistakes = self.variant == _MISTAKES
            drawn = self.weight_by_mistakes(i, x, label, weight) if by_mistakes else self.draw_weight(weight)
            label = self.label_for(i, y, drawn > 0.0, label)
            self.teach(i, x, y, weight, drawn if drawn > 0.0 else -label, self.member_votes[i])
        self.reset_if_changed()

    def begin(self) -> None:
        """Members are reset only at a test, so all their windows are tested at the same rows."""
        self.quiet = self.members[0].errors.quiet_for()

    def lead(self, rota: Rota, row: int) -> None:
        label = y = rota.targets[row]
        for i in range(len(self.members)):
            drawn = self.draw_weight(rota.weights[row])
            if self.coded:
                label = self.label_for(i, y, drawn > 0.0, label)
            rota.drawn[i, row] = drawn if drawn > 0.0 else -label
        self.quiet -= 1
        if self.quiet < 0:
            self.catch_all_up(rota, row + 1)
            self.reset_if_changed()
            self.begin()
