"""Finding a nominal cell's label by its bytes."""

from collections.abc import Sequence

import numpy as np

from moapy.core.arrays import Bytes, fill
from moapy.core.bits import signed
from moapy.core.compiled import Compiled
from moapy.core.header import Attribute
from moapy.formats.text import encode


class LabelTable(Compiled):
    """One hash table, with linear probing, for the labels of all columns."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        labels = [encode(label) for attribute in attributes for label in attribute.labels]
        self.letters = np.frombuffer(b"".join(labels), np.uint8)
        self.bounds = np.cumsum([0, *map(len, labels)])
        self.first_label = np.cumsum([0, *(len(attribute.labels) for attribute in attributes)])
        self.slots = np.empty(4 << len(labels).bit_length(), np.int64)

    def fill_slots(self) -> None:
        fill(self.slots, -1)
        for column in range(len(self.first_label) - 1):
            for label in range(self.first_label[column], self.first_label[column + 1]):
                self.slots[self.slot_of(column, self.letters[self.bounds[label] : self.bounds[label + 1]])] = label

    def index_of(self, column: int, word: Bytes) -> int:
        """Return the index of the label in its column, or a negative number."""
        return self.slots[self.slot_of(column, word)] - self.first_label[column]

    def slot_of(self, column: int, word: Bytes) -> int:
        code = np.uint64(column + 1)
        for i in range(len(word)):
            code = code * np.uint64(257) + np.uint64(word[i])
        slot = signed(code * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33))
        while True:
            slot &= len(self.slots) - 1
            label = self.slots[slot]
            if label < 0 or (
                self.first_label[column] <= label < self.first_label[column + 1] and self.spells(label, word)
            ):
                return slot
            slot += 1

    def spells(self, label: int, word: Bytes) -> bool:
        letters = self.letters[self.bounds[label] : self.bounds[label + 1]]
        if len(letters) != len(word):
            return False
        for i in range(len(word)):
            if letters[i] != word[i]:
                return False
        return True
