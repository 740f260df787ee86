"""Lining up two streams of users' data, in which a column or a label means what its name says, wherever it stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Attribute, Header
from moapy.core.telling import quoted_list, tell
from moapy.formats.labels import label_indices
from moapy.formats.selection import Names
from moapy.streams.rearranged import Rearranged
from moapy.streams.stream import Source, Stream


def matches_by_name(first: Stream, second: Stream, own: Sequence[str], other: Sequence[str]) -> bool:
    """Names that have nothing in common match by position, as in MOA, unless their order is only that of sorting."""
    origins = _origins(first) | _origins(second)
    shared = not np.isnan(label_indices(Attribute("", "nominal", tuple(own)), other)).all()
    return origins == {"found"} or (shared and origins != {"made up"})


def with_labels_of(first: Attribute, second: Attribute) -> Attribute:
    """Return the first with, after its own, the labels that only the second has."""
    new = tuple(second.labels[i] for i in np.flatnonzero(np.isnan(label_indices(first, second.labels))))
    label_type = first.label_type if first.label_type == second.label_type else "str"
    return replace(first, labels=first.labels + new, label_type=label_type)


def lined_up(first_stream: Stream, second_stream: Stream, first: Source, second: Source) -> tuple[Source, Source]:
    """Return the two with each column and label of the second in the place of the first's of that name."""
    if _origins(first_stream) | _origins(second_stream) == {"made up"}:
        return first, second
    own, other = first.header, second.header
    columns = _columns_by_name(own, other)

    def lined_up_labels(attribute: Attribute, others: Attribute) -> Attribute:
        if attribute.kind == others.kind == "nominal":
            if matches_by_name(first_stream, second_stream, attribute.labels, others.labels):
                return with_labels_of(attribute, others)
            tell(f"the two streams have no label of '{shorten(attribute.name)}' in common, so they match by position")
        return others

    inputs = [other.inputs[column] for column in columns[len(own.inputs) :] if column is not None]
    pairs = zip(own.inputs, columns, strict=False)
    inputs[:0] = [each if column is None else lined_up_labels(each, other.inputs[column]) for each, column in pairs]
    header = replace(other, inputs=tuple(inputs), target=lined_up_labels(own.target, other.target))
    return first, Rearranged(second, header, [*columns, len(other.inputs)])


def _columns_by_name(own: Header, other: Header) -> list[int | None]:
    """Return where the second has each of the first's inputs, and then those that only it has."""
    names = Names([attribute.name for attribute in other.inputs])
    if own.target.name != other.target.name and names.find(own.target.name) is not None:
        raise MoapyError(
            f"the target is '{shorten(own.target.name)}' in -s and '{shorten(other.target.name)}' in -d, "
            "which has both: choose the same in each with -c"
        )
    columns = [names.find(attribute.name) for attribute in own.inputs]
    if all(column is None for column in columns):
        tell("the two streams have no name of an input in common, so their inputs match by position")
        return list(range(len(other.inputs)))
    others = sorted(set(range(len(other.inputs))).difference(columns))
    lone = [each.name for each, column in zip(own.inputs, columns, strict=True) if column is None]
    if lone := lone + [names.names[column] for column in others]:
        tell(f"only one of the two streams has {quoted_list(lone)}, which the other's rows lack")
    return [*columns, *others]


def _origins(stream: Stream) -> set[str]:
    streams = [part for part in stream.walk() if isinstance(part, Stream)]
    return {part.labels_are for part in streams if not any(isinstance(each, Stream) for each in part.values.values())}
