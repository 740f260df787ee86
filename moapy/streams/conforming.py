"""A stream in the terms of the one that a model was trained on."""

from contextlib import ExitStack

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header, numbered
from moapy.core.telling import quoted_list, tell
from moapy.formats.selection import LAST, Names, Selection, Unfitting
from moapy.streams.rearranged import Rearranged, attributes_of
from moapy.streams.stream import Source, Stream

_FEW_LABELS = 5
_WORDS_FOR_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none"}


def open_for_model(stream: Stream, header: Header) -> Source:
    """Columns are found by name and labels by their text. A label that the model never saw is a missing value."""
    source = stream.for_model(header).open()
    if attributes_of(source.header) == attributes_of(header):
        return Rearranged.into(header, source)
    with ExitStack() as on_failure:
        on_failure.callback(source.close)
        try:
            conforming = _by_name(source, header)
        except Unfitting as error:
            raise MoapyError(f"the stream does not fit the model: {error}") from None
        on_failure.pop_all()
    return conforming


def tell_unknown_labels(source: Rearranged, origin: str) -> None:
    said = []
    for name, labels in source.unknown_labels().items():
        if labels := [label for label in labels if label.lower() not in _WORDS_FOR_MISSING]:
            effect = ", so those rows are neither scored nor learned" * (name == source.header.target.name)
            said.append(f"{quoted_list(labels, _FEW_LABELS)} in '{shorten(name)}'{effect}")
    if said:
        tell(f"{origin}: labels that the model never saw count as missing: {'; '.join(said[:_FEW_LABELS])}")


def _by_name(source: Source, header: Header) -> Source:
    inputs = tuple(attribute.name for attribute in source.header.inputs)
    names = Names([*inputs, source.header.target.name])
    is_named = names.find(header.target.name) is not None or source.header.target.name in {
        a.name for a in header.inputs
    }
    selection = Selection(LAST if is_named else len(inputs) + 1, model=header)
    roles = selection.roles(names, made_up=inputs == numbered("x", len(inputs)))
    if unused := [names.names[index] for index in roles.left_out]:
        tell(f"the stream's {quoted_list(unused)} left out (not among the model's inputs)")
    conforming = Rearranged(source, header, [*roles.inputs, roles.target])
    tell_unknown_labels(conforming, "the stream")
    return conforming
