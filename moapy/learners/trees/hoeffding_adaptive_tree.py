import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, first_largest, record_type, total, with_room
from moapy.core.bits import signed
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, bytes_held, clone, outlined, restore
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, are_distinct, require
from moapy.detectors.adwin import Adwin
from moapy.learners.meta.poisson import Poisson
from moapy.learners.trees.hoeffding_model import TreeParts, check_links
from moapy.learners.trees.leaves import ACTIVE, INACTIVE, INNER, NO_SLOT, UNBORN
from moapy.learners.trees.pruning import NONE, freed_nodes
from moapy.learners.trees.self_revising import SelfRevisingLearner, SelfRevisingTree
from moapy.learners.trees.split_search import NO_SPLIT

_LEAST_WIDTH = 300
_SURPRISE = math.log(2.0 / 0.05)
_WATCH = record_type(random=np.uint64, window=np.int32, alternate=np.int32)


class HoeffdingAdaptiveTree(SelfRevisingLearner, name="trees.HoeffdingAdaptiveTree"):
    """A Hoeffding tree that replaces the subtrees whose error rises.

    ADWIN watches the error at each test. Where it rises, an alternate leaf starts to learn. That takes the place of
    the subtree once it does better or, as in MOA, as soon as it splits. Each leaf weighs a row by a Poisson(1)
    draw, of at least 1. At the memory limit leaves rest, and only the windows of errors still grow, with the
    logarithm of their rows.
    """

    reference = "Bifet and Gavalda, Adaptive learning from evolving data streams, IDA 2009"

    def build(self, header: Header, seed: int) -> "AdaptiveTree":
        return AdaptiveTree(self.parts(header), self.values["seed"])  # as in MOA, not the task's


class AdaptiveTree(SelfRevisingTree):
    """Only tests and alternates have a window of errors. Each leaf has random numbers of its own."""

    __state__ = State(learned="free_count", growing="watches windows free_windows", scratch="poisson own_votes")
    measure_tree = SelfRevisingTree.measure_own

    def __init__(self, parts: TreeParts, seed: int) -> None:
        super().__init__(parts)
        self.seed, self.poisson = seed, Poisson(1.0, JavaRandom(seed))
        self.watches = np.array([(0, NONE, NONE)], _WATCH)
        self.blank_window, self.windows = Adwin(), [Adwin()]
        self.free_windows, self.free_count = np.zeros(1, np.int64), 1
        self.own_votes = np.zeros(parts.classes)

    def __check__(self, columns: Columns) -> None:
        count, windows = self.leaves.count, len(self.windows)
        require(
            watches=len(self.watches) >= count, free_count=0 <= self.free_count <= windows <= len(self.free_windows)
        )
        open_windows, alternates = self.watches["window"][:count], self.watches["alternate"][:count]
        held = np.concatenate([open_windows[open_windows != NONE], self.free_windows[: self.free_count]])
        require(watches=are_distinct(held, windows))
        states = self.leaves.nodes["state"][:count]
        rivals, alternates = alternates != NONE, alternates[alternates != NONE]
        require(watches=(states[rivals] == INNER).all() and (states[alternates] != INNER).all())
        check_links(self, columns, alternates, freed_nodes(self))

    @allocates
    def start_node(self, index: int) -> None:
        self.watches = with_room(self.watches, index + 1)
        self.watches[index].window = self.watches[index].alternate = NONE

    def forget_node(self, index: int) -> None:
        self.close_window(index)
        self.drop_alternate(index)

    @outlined
    def drop_alternate(self, index: int) -> None:
        alternate = self.detach_alternate(index)
        if alternate != NONE:
            self.free_run(alternate, 1)

    def detach_alternate(self, index: int) -> int:
        alternate, self.watches[index].alternate = signed(self.watches[index].alternate), NONE
        if alternate != NONE:
            self.close_window(alternate)
        return alternate

    def window_of(self, index: int) -> Adwin:
        if self.watches[np.uint64(index)].window == NONE:
            self.open_window(index)
        return self.windows[self.watches[np.uint64(index)].window]

    @allocates
    def open_window(self, index: int) -> None:
        if self.free_count:
            self.free_count -= 1
            self.watches[index].window = self.free_windows[self.free_count]
        else:
            self.watches[index].window = len(self.windows)
            self.windows.append(clone(self.blank_window))
            self.free_windows = with_room(self.free_windows, len(self.windows))

    @outlined
    def close_window(self, index: int) -> None:
        window, self.watches[index].window = self.watches[index].window, NONE
        if window != NONE:
            restore(self.windows[window], self.blank_window)
            self.free_windows[self.free_count] = window
            self.free_count += 1

    def vote(self, index: int, x: Floats, votes: Floats, will_learn: bool) -> None:
        self.judge(index, x, will_learn)
        if len(votes):
            copy_into(votes, self.own_votes)
            self.vote_if_silent(index, votes)
            weight = total(votes)
            for label in range(len(votes) if weight > 0.0 else 0):
                votes[label] /= weight

    @outlined
    def judge(self, index: int, x: Floats, will_learn: bool) -> None:
        self.vote_at(index, x, self.own_votes, will_learn)

    def teach(self, end: int, x: Floats, label: int, weight: float) -> int:
        state = self.leaves.nodes[end].state
        wrong = 1.0 * (label != (0 if state == UNBORN else first_largest(self.own_votes)))
        index, loser, judged_others = 0, NONE, False
        while index != end or state == INNER:
            errors = self.window_of(index)
            risen = errors.add(wrong) and not errors.estimate_before_cut > errors.estimate()
            if risen or self.watches[np.uint64(index)].alternate != NONE:
                judged_others = True
                if self.contest(index, risen, x, label, weight):
                    if loser == NONE:
                        loser = index
                    else:
                        self.discard(self.detach_alternate(index))
            if index == end:
                break
            index = self.branches.step(index, x)
        if loser != NONE:
            self.replace(loser)
            self.memory.enforce(self.leaves, False)
            return loser
        if state != INNER:
            if judged_others:
                self.judge(end, x, True)
            if self.teach_leaf(end, x, label, weight):
                self.memory.enforce(self.leaves, False)
        return end

    @outlined
    def contest(self, index: int, risen: bool, x: Floats, label: int, weight: float) -> bool:
        """Start, drop or train a test's alternate, and say whether that has won."""
        won = False
        if risen:
            self.drop_alternate(index)
            alternate = self.new_nodes(1, index)
            self.watches[index].alternate = alternate
        alternate = signed(self.watches[index].alternate)
        own, other = self.window_of(index), self.window_of(alternate)
        if min(own.width, other.width) > _LEAST_WIDTH:
            error = own.estimate()
            bound = math.sqrt(2.0 * error * (1.0 - error) * _SURPRISE * (1.0 / other.width + 1.0 / own.width))
            if bound < other.estimate() - error:
                self.drop_alternate(index)
                return False
            won = bound < error - other.estimate()
        if self.leaves.nodes[alternate].state == UNBORN:
            self.leaves.set_state(alternate, ACTIVE)
        self.judge(alternate, x, True)
        other.add(1.0 * (first_largest(self.own_votes) != label))
        return self.teach_leaf(alternate, x, label, weight) or won

    @outlined
    def teach_leaf(self, leaf: int, x: Floats, label: int, weight: float) -> bool:
        """Say whether the leaf has come to a decision."""
        random, watch = self.poisson.random, self.watches[np.uint64(leaf)]
        if self.leaves.nodes[leaf].slot == NO_SLOT and self.leaves.nodes[leaf].state != INACTIVE:
            random.reseed(self.seed)
        else:
            random.state = watch.random
        self.learn_at(leaf, x, label, weight * max(self.poisson.draw(), 1))
        watch.random = random.state
        return self.is_due(leaf) and self.try_to_split(leaf)

    def carry_out(self, leaf: int, best: int) -> None:
        """With no input to split on, the leaf starts its observations afresh."""
        if best != NO_SPLIT:
            self.split(leaf, best)
        self.leaves.set_state(leaf, ACTIVE if best == NO_SPLIT else INNER)

    @outlined
    def replace(self, index: int) -> None:
        alternate = self.detach_alternate(index)
        self.close_window(index)
        self.watches[index].random = self.watches[alternate].random
        self.move(alternate, index)
        self.discard(alternate)

    def revision_size(self) -> int:
        return bytes_held(self.windows) - self.free_count * bytes_held(self.blank_window)

    def measure_own(self, out: Floats) -> None:
        """Alternates are no part of the tree yet."""
        self.measure_tree(out)
        for index in range(self.leaves.count):
            alternate = self.watches[index].alternate
            if alternate != NONE:
                out[0], out[1] = out[0] - 1.0, out[1] - 1.0
                out[2] -= self.leaves.nodes[alternate].state == ACTIVE
