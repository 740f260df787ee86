"""Both kinds of observer together, and naive Bayes over them."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, fill, first_largest, total, with_room
from moapy.core.bits import signed
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, kernel, outlined
from moapy.core.exponential import exp
from moapy.core.header import NO_LABELS, Header
from moapy.core.lanes import WIDTH, Lanes, padded, splat, store, with_lane
from moapy.core.state import State, are_within, require
from moapy.core.state_steps import Added
from moapy.learners.observers.constant_inputs import ConstantInputs
from moapy.learners.observers.gaussian import NumericObserver, check_gaussians
from moapy.learners.observers.label_counts import MOST_LABELS_UNPAGED, PagedLabelCounts, check_tables, table_sizes
from moapy.learners.observers.nominal import NominalObserver

MOST_INPUTS_UNSCALED = 30
_NEAR_UNDERFLOW = 1e-150
_INPUTS_AT_ONCE = 16  # whose product stays within the range of a float
_LIGHT = 0.2  # a mean weight below which weights cannot be numbers of rows


class Observations(Compiled):
    """Each slot holds the observations of one set of rows. Call `look_at` before the methods that take a slot.

    A slot's layout is the number of its numeric inputs, their positions, and the positions of its nominal inputs.

    `unit` is the weight that counts as one row: in a variance, in Laplace's correction, and wherever a tree waits for
    rows. It is 1, unless the rows are light, as when their weights sum to 1. Then it is their mean weight.
    """

    __state__ = State(
        learned="numeric nominal label_counts has_room constants rows next_look unit",
        growing="layouts",
        scratch="chosen votes logs factors known_inputs",
        steps=[Added("constants"), Added("rows"), Added("unit"), Added("next_look")],
    )

    def __init__(self, header: Header, numeric: NumericObserver, nominal: NominalObserver) -> None:
        self.numeric, self.nominal = numeric.build(header), nominal.build(header)
        self.label_counts, self.inputs_a_slot, self.has_room = header.label_counts(), len(header.inputs), False
        self.chosen, self.layouts = (
            np.ones(len(header.inputs), np.bool_),
            np.zeros((0, self.inputs_a_slot + 1), np.int32),
        )
        self.votes, self.logs = np.zeros(padded(header.classes)), np.zeros(header.classes)
        self.factors, self.known_inputs = np.zeros(len(header.inputs)), np.zeros(len(header.inputs))
        self.constants, self.unit = ConstantInputs(len(header.inputs)), 1.0
        self.rows = self.next_look = 0

    def __check__(self, columns: Columns) -> None:
        require(label_counts=np.array_equal(self.label_counts, columns.label_counts))
        if not self.has_room:
            return
        numerics, nominals = np.flatnonzero(~columns.is_nominal), np.flatnonzero(columns.is_nominal)
        row, counts, sizes = self.numeric.row, self.nominal, table_sizes(self.nominal, self.label_counts[nominals])
        require(
            numeric=row.groups * WIDTH == padded(min(len(numerics), self.inputs_a_slot)),
            nominal=counts.slot_cells == min(sizes.sum(), self.inputs_a_slot * sizes.max(initial=0)),
        )
        if self.inputs_a_slot == columns.inputs:  # the layout is then watched once and for all
            paged = counts.paged[: counts.count] if isinstance(counts, PagedLabelCounts) else False
            require(
                numeric=row.count == len(numerics) and (row.positions[: row.count] == numerics).all(),
                nominal=counts.count == len(nominals)
                and (counts.positions[: counts.count] == nominals).all()
                and (counts.tables[: counts.count] == sizes.cumsum() - sizes).all()
                and np.all(paged == (self.label_counts[nominals] > MOST_LABELS_UNPAGED)),
            )

    def take_inputs(self, label_counts: Ints) -> None:
        copy_into(self.label_counts, label_counts)
        self.has_room = False

    @outlined
    def clear(self, slot: int) -> None:
        if not self.has_room:
            self.make_room()
        self.choose_inputs(slot)
        self.numeric.clear(slot)
        self.nominal.clear(slot)

    @outlined
    def make_room(self) -> None:
        """Size the slots for any choice of inputs."""
        nominals = cells = most_cells = 0
        for count in self.label_counts:
            if count != NO_LABELS:
                own = self.nominal.table_size(count)
                nominals, cells, most_cells = nominals + 1, cells + own, max(most_cells, own)
        self.numeric.row.make_room(min(len(self.label_counts) - nominals, self.inputs_a_slot))
        self.nominal.slot_cells = min(cells, self.inputs_a_slot * most_cells)
        self.has_room = True

    def choose_inputs(self, slot: int) -> None:
        """All slots have all inputs, so they share the layout of the first."""
        if slot == 0:
            self.lay_out(slot)
            self.watch(slot)

    @allocates
    def reserve_layout(self, slot: int) -> None:
        self.layouts = with_room(self.layouts, slot + 1)

    def lay_out(self, slot: int) -> None:
        self.reserve_layout(slot)
        layout, count = self.layouts[slot], 0
        for nominal in (False, True):
            layout[0] = count
            for position in range(len(self.chosen)):
                if self.chosen[position] and (self.label_counts[position] != NO_LABELS) == nominal:
                    count += 1
                    layout[count] = position

    def watch(self, slot: int) -> None:
        layout = self.layouts[np.uint64(slot)]
        self.numeric.row.watch(layout[1 : 1 + layout[0]])
        self.nominal.watch(layout[1 + layout[0] :], self.label_counts)

    def release(self, slot: int) -> None:
        self.nominal.release(slot)

    def size(self, slots: int) -> int:
        return slots * self.numeric.slot_size() + self.nominal.size(slots)

    def look_at(self, slot: int, x: Floats) -> None:
        """The slot is negative for a leaf that has none."""
        self.numeric.row.look_at(x)

    def note_row(self, x: Floats, weight: float, earlier_weight: float) -> None:
        """Call this once for each row that is learned, before any slot observes it."""
        if (self.rows >= self.next_look) | (weight < _LIGHT):
            self.look_closely(x, earlier_weight + weight)
        self.rows += 1

    @outlined
    def look_closely(self, x: Floats, weight_so_far: float) -> None:
        self.next_look = self.constants.add(x, self.rows, self.label_counts)
        mean_weight = weight_so_far / (self.rows + 1.0)
        self.unit = mean_weight if mean_weight < _LIGHT else 1.0
        if self.unit != 1.0:
            self.next_look = 0

    def observe(self, slot: int, x: Floats, label: int, weight: float, for_votes: bool) -> None:
        """`for_votes` is false if the slot only serves to rate splits."""
        self.numeric.observe(slot, label, weight, self.unit, for_votes)
        self.nominal.observe(slot, x, label, weight)

    def bayes_votes(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Write each class's prior times the likelihood of the row."""
        if self.inputs_a_slot > MOST_INPUTS_UNSCALED:
            self.rescaled_votes(slot, x, class_weights, votes)
            whole = total(votes)
        else:
            self.unscaled_votes(slot, x, class_weights, votes)
            whole = total(votes)
            if not _NEAR_UNDERFLOW < whole < math.inf:
                self.votes_near_underflow(slot, x, class_weights, votes)
                whole = total(votes)
        if not whole > 0.0 or self.constants.waking_count:
            self.leave_out_woken_inputs(slot, x, class_weights, votes)

    def unscaled_votes(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Take one `exp` for WIDTH classes."""
        weight = total(class_weights)
        for lane in range(0, len(votes), WIDTH):
            priors, heights, squares = splat(0.0), splat(0.0), splat(0.0)
            for i in range(min(WIDTH, len(votes) - lane)):
                height, square = self.numeric.likelihood(slot, lane + i, 0, self.numeric.row.groups)
                heights, squares = with_lane(heights, i, height), with_lane(squares, i, square)
                priors = with_lane(priors, i, class_weights[np.uint64(lane + i)])
            chances = self.times_nominals(priors / weight, slot, x, lane, 0, self.nominal.count)
            store(self.votes, lane, chances * heights * exp(squares * -math.pi))
        copy_into(votes, self.votes[: len(votes)])

    @outlined
    def leave_out_woken_inputs(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Vote again without the inputs that were constant, and now have a value that fits no class.

        Unless the row would get no votes, that holds only while an input wakes: a sparse one's rare values do tell.
        """
        numeric, nominal, constants, known = self.numeric, self.nominal, self.constants, self.known_inputs
        no_votes, left_out = not total(votes) > 0.0, 0
        for i in range(numeric.row.count + nominal.count):
            nominal_index = i - numeric.row.count
            position = numeric.row.positions[i] if nominal_index < 0 else signed(nominal.positions[nominal_index])
            if not (constants.was_constant(position) if no_votes else constants.is_waking(position)):
                continue
            if numeric.is_far_from_all(slot, i) if nominal_index < 0 else not nominal.has_seen(slot, nominal_index):
                if not left_out:
                    copy_into(known, x)
                known[position], left_out = math.nan, left_out + 1
        if left_out:
            numeric.row.look_at(known)
            self.rescaled_votes(slot, known, class_weights, votes)
            numeric.row.look_at(x)

    def times_nominals(self, chances: Lanes, slot: int, x: Floats, lane: int, first: int, end: int) -> Lanes:
        for i in range(first, end):
            chances *= self.nominal.probabilities(slot, x, i, lane, self.unit)
        return chances

    @outlined
    def votes_near_underflow(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Multiply input by input. That order decides which votes fall to 0, and MOA's curves depend on it."""
        fill(self.factors, 1.0)
        for label in range(len(votes)):
            self.numeric.densities(slot, label, self.factors)
            for i in range(self.nominal.count):
                store(self.votes, 0, self.nominal.probabilities(slot, x, i, label, self.unit))
                self.factors[self.nominal.positions[i]] = self.votes[0]
            votes[label] = class_weights[label] / total(class_weights)
            for i in range(len(x)):
                votes[label] *= self.factors[i]

    @outlined
    def rescaled_votes(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Sum logarithms, and scale the best vote to 1: over many inputs the product itself would be 0."""
        logs, groups, step = self.logs[: len(votes)], self.numeric.row.groups, _INPUTS_AT_ONCE // WIDTH
        for label in range(len(votes)):
            votes[label], logs[label] = class_weights[label], 0.0
            for first in range(0, groups, step):
                height, square = self.numeric.likelihood(slot, label, first, min(first + step, groups))
                votes[label], logs[label] = _multiplied(votes[label], logs[label] - math.pi * square, height)
        for first in range(0, self.nominal.count, _INPUTS_AT_ONCE):
            end = min(first + _INPUTS_AT_ONCE, self.nominal.count)
            for lane in range(0, len(votes), WIDTH):
                store(self.votes, lane, self.times_nominals(splat(1.0), slot, x, lane, first, end))
            for label in range(len(votes)):
                votes[label], logs[label] = _multiplied(votes[label], logs[label], self.votes[label])
        for label in range(len(votes)):
            logs[label] += math.log(votes[label])
        best = logs[first_largest(logs)]
        for label in range(len(votes)):
            votes[label] = math.exp(logs[label] - best) if math.isfinite(best) else 0.0


@kernel
def _multiplied(factor: float, log: float, by: float) -> tuple[float, float]:
    """Multiply `factor * exp(log)`, and take a logarithm only when the factor nears the ends of a float's range."""
    factor *= by
    return (factor, log) if factor == 0.0 or 1e-60 < factor < 1e60 else (1.0, log + math.log(factor))


def check_slots(seen: Observations, slots: int, in_use: Ints) -> None:
    """Check that so many slots have room, and that those in use can be read."""
    if not slots:
        return
    counts = seen.nominal
    require(has_room=seen.has_room, cells=len(counts.cells) >= slots * counts.slot_cells + WIDTH)
    check_gaussians(seen.numeric, slots)
    layouts = seen.layouts[in_use * (seen.inputs_a_slot < len(seen.label_counts))]
    positions = layouts[:, 1:]
    require(layouts=are_within(positions, len(seen.label_counts)))
    labels, sizes = seen.label_counts[positions], table_sizes(counts, seen.label_counts)[positions]
    nominal = labels != NO_LABELS
    rising = np.diff(positions + nominal * len(seen.label_counts)) > 0
    require(layouts=rising.all() and (layouts[:, 0] == (~nominal).sum(axis=1)).all())
    starts = in_use[:, None] * counts.slot_cells + sizes.cumsum(axis=1) - sizes
    check_tables(counts, starts[nominal], labels[nominal])
