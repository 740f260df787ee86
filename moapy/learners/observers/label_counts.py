"""How often each label of the nominal inputs has come with each class."""

import math
from inspect import unwrap

import numpy as np

from moapy.core.arrays import Floats, Ints, fill, total, with_room
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.header import NO_LABELS, Header
from moapy.core.lanes import WIDTH, Lanes, first_lane, load, splat, where
from moapy.core.state import State, are_distinct, are_within, require
from moapy.learners.observers.candidates import Candidates

# The rows of an input's table: the weight of all labels, one more than the last label seen, and then each label.
_TOTAL, _SPAN, _LABELS = range(3)
MOST_LABELS_UNPAGED = 64
_PAGE = 16
_BLANK = 0


class LabelCounts(Compiled):
    """The counts of all nominal inputs, for any number of slots.

    `cells` is flat: slot by slot, a table for each input, with a column for each class. Lanes hold classes, and
    those beyond the last class hold whatever follows.
    """

    __state__ = State(learned="count slot_cells positions tables", any_shape="cells")

    def __init__(self, header: Header) -> None:
        self.count, self.classes, self.slot_cells = 0, header.classes, 0
        self.positions, self.tables = np.zeros(len(header.inputs), np.uint64), np.zeros(len(header.inputs), np.int64)
        self.cells = np.zeros(0)

    def table_size(self, labels: int) -> int:
        return (_LABELS + labels) * self.classes

    def watch(self, positions: Ints, label_counts: Ints) -> None:
        self.count, start = len(positions), 0
        for i in range(len(positions)):
            self.positions[i], self.tables[i] = positions[i], start
            labels = label_counts[np.uint64(positions[i])]
            self.note_labels(i, labels)
            start += self.table_size(labels)

    def note_labels(self, i: int, labels: int) -> None:
        pass

    def size(self, slots: int) -> int:
        """Return the bytes in use, if so many slots are."""
        return slots * self.slot_cells * 8

    @allocates
    def reserve(self, cells: int) -> None:
        self.cells = with_room(self.cells, cells)

    def release(self, slot: int) -> None:
        """Take note that a slot is out of use until it is cleared."""

    def clear(self, slot: int) -> None:
        self.release(slot)
        self.reserve((slot + 1) * self.slot_cells + WIDTH)
        fill(self.cells[slot * self.slot_cells : (slot + 1) * self.slot_cells], 0.0)

    def table_of(self, slot: int, i: int) -> int:
        return slot * self.slot_cells + self.tables[np.uint64(i)]

    def add(self, slot: int, i: int, value: int, label: int, weight: float) -> None:
        self.cells[np.uint64(self.table_of(slot, i) + (_LABELS + value) * self.classes + label)] += weight

    def weights(self, slot: int, i: int, value: int, lane: int) -> Lanes:
        return load(self.cells, self.table_of(slot, i) + (_LABELS + value) * self.classes + lane)

    def observe(self, slot: int, x: Floats, label: int, weight: float) -> None:
        cells, classes = self.cells, self.classes
        for i in range(self.count):
            value, at = x[self.positions[i]], self.table_of(slot, i) + label
            if not math.isnan(value):
                self.add(slot, i, int(value), label, weight)
                cells[np.uint64(at + _TOTAL * classes)] += weight
                if value >= cells[np.uint64(at + _SPAN * classes)]:
                    cells[np.uint64(at + _SPAN * classes)] = value + 1.0

    def probabilities(self, slot: int, x: Floats, i: int, lane: int, unit: float) -> Lanes:
        """Return, by class, the chance of the i-th nominal input's label with Laplace's correction; 1 if missing."""
        value = x[self.positions[np.uint64(i)]]
        if math.isnan(value):
            return splat(1.0)
        cells, classes, at = self.cells, self.classes, self.table_of(slot, i) + lane
        seen = load(cells, at + _TOTAL * classes) + load(cells, at + _SPAN * classes) * unit
        return where(seen > 0.0, (self.weights(slot, i, int(value), lane) + unit) / seen, 0.0)

    def has_seen(self, slot: int, i: int) -> bool:
        """Say whether any row has had a label of the i-th nominal input."""
        start = self.table_of(slot, i) + _TOTAL * self.classes
        return total(self.cells[start : start + self.classes]) > 0.0

    @outlined
    def offer(self, slot: int, i: int, candidates: Candidates) -> int:
        """Fill in a test for each label up to the last one seen of the i-th nominal input, and return their number."""
        table, classes, count = self.cells[self.table_of(slot, i) :], self.classes, 0
        for label in range(classes):
            count = max(count, int(table[_SPAN * classes + label]))
        candidates.clear(count)
        for label in range(classes):
            span = int(table[_SPAN * classes + label])
            for value in range(count):
                candidates.values[value] = value
                weight = first_lane(self.weights(slot, i, value, label))
                if value < span:
                    candidates.put(value, label, weight)
                if span > (value == 0):
                    candidates.put(candidates.stride + value, label, table[_TOTAL * classes + label] - weight)
        return count

    def read(self, i: int, label: int, out: Floats) -> None:
        """Write one class's weights in slot 0."""
        for value in range(len(out)):
            out[value] = first_lane(self.weights(0, i, value, label))


class PagedLabelCounts(LabelCounts):
    """For inputs with many labels, of which a leaf sees few: below a split on such an input, just one.

    Its table lists a page for every few labels, which is the blank one until a row has one of them. The pages of a
    slot form a chain, and so do those that are free.
    """

    plain_size, plain_add, plain_weights = LabelCounts.size, LabelCounts.add, LabelCounts.weights

    __state__ = State(learned="paged page_count pages_in_use free_page", growing="pages first_page next_page")

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.paged, self.pages = np.zeros(len(header.inputs), np.bool_), np.zeros(_PAGE * header.classes + WIDTH)
        self.first_page, self.next_page = np.zeros(0, np.int64), np.zeros(1, np.int64)
        self.page_count, self.pages_in_use, self.free_page = 1, 0, _BLANK

    def __check__(self, _: object) -> None:
        require(page_count=1 <= self.page_count <= len(self.next_page))
        links = np.concatenate([[self.free_page], self.first_page, self.next_page])
        require(
            pages=len(self.pages) >= self.page_count * _PAGE * self.classes + WIDTH,
            next_page=are_distinct(links[links != _BLANK], self.page_count)
            and not self.next_page[self.page_count :].any(),
        )

    def table_size(self, labels: int) -> int:
        listed = (labels + _PAGE - 1) // _PAGE if labels > MOST_LABELS_UNPAGED else labels * self.classes
        return _LABELS * self.classes + listed

    def note_labels(self, i: int, labels: int) -> None:
        self.paged[i] = labels > MOST_LABELS_UNPAGED

    def size(self, slots: int) -> int:
        return self.plain_size(slots) + self.pages_in_use * _PAGE * self.classes * 8

    def entry_for(self, slot: int, i: int, value: int) -> int:
        return self.table_of(slot, i) + _LABELS * self.classes + value // _PAGE

    def row_in(self, page: float, value: int) -> int:
        return (int(page) * _PAGE + value % _PAGE) * self.classes

    def add(self, slot: int, i: int, value: int, label: int, weight: float) -> None:
        if not self.paged[i]:
            self.plain_add(slot, i, value, label, weight)
            return
        entry = self.entry_for(slot, i, value)
        if self.cells[entry] == _BLANK:
            self.cells[entry] = self.new_page(slot)
        self.pages[self.row_in(self.cells[entry], value) + label] += weight

    def weights(self, slot: int, i: int, value: int, lane: int) -> Lanes:
        if not self.paged[i]:
            return self.plain_weights(slot, i, value, lane)
        return load(self.pages, self.row_in(self.cells[self.entry_for(slot, i, value)], value) + lane)

    @allocates
    def new_page(self, slot: int) -> int:
        page = self.free_page
        if page == _BLANK:
            page, self.page_count = self.page_count, self.page_count + 1
            self.pages = with_room(self.pages, self.row_in(self.page_count, 0) + WIDTH)
            self.next_page = with_room(self.next_page, self.page_count)
        self.free_page, self.pages_in_use = self.next_page[page], self.pages_in_use + 1
        self.first_page = with_room(self.first_page, slot + 1)
        self.next_page[page], self.first_page[slot] = self.first_page[slot], page
        fill(self.pages[self.row_in(page, 0) : self.row_in(page + 1, 0)], 0.0)
        return page

    @outlined
    def release(self, slot: int) -> None:
        while slot < len(self.first_page) and self.first_page[slot] != _BLANK:
            page = self.first_page[slot]
            self.first_page[slot], self.next_page[page] = self.next_page[page], self.free_page
            self.free_page, self.pages_in_use = page, self.pages_in_use - 1


def table_sizes(counts: LabelCounts, label_counts: Ints) -> Ints:
    """Return the cells that inputs with so many labels take, which is 0 for those that are not nominal."""
    size = unwrap(type(counts).table_size)
    return np.array([0 if labels == NO_LABELS else size(counts, labels) for labels in label_counts.tolist()], np.int64)


def check_tables(counts: LabelCounts, starts: Ints, label_counts: Ints) -> None:
    """Check the cells that serve as indices, in the tables that start here."""
    spans = counts.cells[starts[:, None] + _SPAN * counts.classes + np.arange(counts.classes)]
    require(cells=are_within(spans, label_counts[:, None] + 1))
    if isinstance(counts, PagedLabelCounts):
        for labels in np.unique(label_counts[label_counts > MOST_LABELS_UNPAGED]):
            entries = np.arange(_LABELS * counts.classes, table_sizes(counts, labels[None])[0])
            pages = counts.cells[starts[label_counts == labels, None] + entries]
            require(cells=are_within(pages, counts.page_count))
