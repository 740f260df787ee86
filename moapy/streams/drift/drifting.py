"""What the streams share that drift from one stream to another."""

from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np

from moapy.core.arrays import Bools
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Attribute, Header
from moapy.options.kinds import Float, Int, Part
from moapy.streams.drift.timetable import Timetable, Turns, width_at_angle
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Drift, Source, Stream
from moapy.streams.wrapping import inner_stream


class DriftingStream(Stream):
    reference = "Bifet, Holmes, Pfahringer, Kirkby and Gavalda, New ensemble methods for evolving data streams, 2009"

    stream = inner_stream("The rows before the drift.")
    drift_stream = Part("driftstream", "d", Stream, RandomTreeGenerator(), "The rows after the drift.")
    angle = Float("alpha", "a", 0.0, "Slope of the drift in degrees. Unless 0, it sets the width.", 0.0, 90.0)
    position = Int("position", "p", 0, "Row at the centre of the drift.")
    width = Int("width", "w", 1000, "Rows over which the second stream's share rises from 12% to 88%.", 0)
    seed = Int("randomSeed", "r", 1, "Seed of the choice between the streams.")

    def timetable(self) -> Timetable:
        return Timetable(self.position, width_at_angle(self.angle) if self.angle else self.width)

    def true_drifts(self, rows: int) -> list[Drift]:
        return self.timetable().drifts(self.stream, self.drift_stream, rows)

    def for_model(self, header: Header) -> Stream:
        """The model knows the two streams together, and either alone may lack some of that."""
        return self.for_classes() if header.classes else self.for_numbers()

    def open_part(self, stream: Stream) -> Source:
        raise NotImplementedError

    def mix(self, first: Source, second: Source) -> Source:
        raise NotImplementedError

    def open(self, *, strings: bool = False) -> Source:
        with ExitStack() as opened:
            parts = [opened.enter_context(closing(self.open_part(part))) for part in (self.stream, self.drift_stream)]
            source = self.mix(*parts)
            opened.pop_all()
        return source


class DriftingSource(Source):
    def __init__(self, options: DriftingStream, first: Source, second: Source) -> None:
        self.first, self.second, self._turns = first, second, Turns(options.timetable(), options.seed)

    def next_turns(self, rows: int) -> tuple[Bools, int]:
        """Return which of the next rows are the second stream's, and how many."""
        from_second = np.empty(rows, np.bool_)
        return from_second, self._turns.draw(from_second)

    def close(self) -> None:
        self.first.close()
        self.second.close()


def covering(first: Attribute, second: Attribute, role: str, advice: str) -> Attribute:
    """Return the first attribute with room for the second's values. Labels match by position."""
    if (first.kind == "nominal") != (second.kind == "nominal"):
        raise MoapyError(
            f"the two streams of a drift do not fit: {role} is {first.kind} in -s ('{shorten(first.name)}') "
            f"and {second.kind} in -d ('{shorten(second.name)}'){advice}"
        )
    if len(second.labels) <= len(first.labels):
        return first
    return replace(first, labels=distinct(first.labels + second.labels[len(first.labels) :]))


def distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    """Number any name that has come before."""
    found: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in found:
            candidate = f"{name}_{(number := number + 1)}"
        found[candidate] = None
    return tuple(found)
