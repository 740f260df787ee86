"""Reading a CSV or Parquet file a block at a time. A first pass finds the kinds of its columns and their labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from moapy.core.errors import DataError, shorten
from moapy.core.header import Attribute
from moapy.formats.packed import plain_name
from moapy.formats.rows import Rows
from moapy.formats.selection import ColumnKey, Names, Roles, Selection
from moapy.formats.tables.columns import Use, reading_of
from moapy.formats.tables.mixtures import AS_LABELS, Ambiguous
from moapy.formats.tables.readings import NotAsSurveyed, Reading
from moapy.formats.tables.survey import Survey
from moapy.formats.tables.table import Batches, Spelling, Table

_MOST_BYTES_KEPT = 64 << 20  # the batches of a smaller file are kept from the first pass, and not parsed again


class Wishes(NamedTuple):
    selection: Selection
    labelled: tuple[ColumnKey, ...]
    target: Use
    strings: bool
    """Whether string cells are read, or left missing."""


class TableReader:
    def __init__(self, table: Table, wishes: Wishes) -> None:
        self._table, self._wishes = table, wishes
        self.relation = plain_name(table.path).name.partition(".")[0]
        if twice := [name for name, count in Counter(filter(None, table.names)).items() if count > 1]:
            raise DataError(table.path, None, f"two columns are named '{shorten(twice[0])}': give one another name")
        names = Names(table.names)
        self._labelled = {names.index(key, "-n") for key in wishes.labelled}
        roles = wishes.selection.roles(names, made_up=not table.has_own_names)
        self._uses = {index: self._use(index, roles) for index in (*roles.inputs, roles.target) if index is not None}
        self._as_text = {index for index, use in self._uses.items() if use.needs_text or use is Use.DATES}
        self._as_text |= roles.left_out.keys()
        self._kept: list[list[pa.Array]] | None = None
        self.expected_rows: int | None = 0
        surveys = self._surveys(roles)
        self._readings = self._settled(surveys, roles)
        self.attributes = tuple(reading.attribute for reading in self._readings)
        self.roles = self._with_reasons(roles, surveys)
        self.remarks = [
            *table.remarks,
            *(each.remark for each in self._readings if each.remark and each.attribute.kind != "string"),
        ]
        self._batches = self._second_pass()
        self._rest = Rows(np.empty((0, len(self.attributes))), np.empty(0), [])

    def read(self, most: int) -> Rows:
        while most and not len(self._rest.values) and (batch := next(self._batches, None)):
            self._rest = self._rows_of(batch)
        values, weights, words = self._rest
        self._rest = Rows(values[most:], weights[most:], words)
        return Rows(values[:most], weights[:most], words)

    def close(self) -> None:
        self._batches.close()

    def _use(self, index: int, roles: Roles) -> Use:
        if known := roles.trained_on.get(index):
            return {"nominal": Use.LABELS, "date": Use.DATES}.get(known.kind, Use.NUMBERS)
        return Use.LABELS if index in self._labelled else self._wishes.target if index == roles.target else Use.INPUT

    def _spelling(self, index: int, roles: Roles) -> Spelling:
        """A model's dates are written as they were when it was trained, unless the user says otherwise."""
        spelling, known = self._table.spelling, roles.trained_on.get(index)
        if known is None:
            return spelling
        return spelling._replace(
            date_pattern=spelling.date_pattern or known.date_pattern if known.kind == "date" else ""
        )

    def _surveys(self, roles: Roles) -> dict[int, Survey]:
        surveys = {i: Survey(self._spelling(i, roles), counts_all=use.needs_text) for i, use in self._uses.items()}
        self._survey(surveys)
        if again := {i: Survey(each.spelling, counts_all=True) for i, each in surveys.items() if each.needs_recount}:
            self._as_text |= again.keys()
            self._survey(again)
        return surveys | again

    def _survey(self, surveys: dict[int, Survey]) -> None:
        self._kept, self.expected_rows, size = [], 0, 0
        with closing(self._table.batches(self._as_text)) as batches:
            for batch in self._unchanged(batches):
                self.expected_rows += len(batch[0])
                for index, survey in surveys.items():
                    survey.add(batch[index])
                if self._kept is not None:
                    size += sum(cells.get_total_buffer_size() for cells in batch)
                    self._kept = [*self._kept, batch] if size <= _MOST_BYTES_KEPT else None

    def _settled(self, surveys: dict[int, Survey], roles: Roles) -> list[Reading]:
        readings: list[Reading] = []
        ambiguous: dict[int, Ambiguous] = {}
        for index, own_name in enumerate(self._table.names):
            name, survey = own_name or f"column{index + 1}", surveys.get(index)
            is_row_names = survey and not own_name and self._uses[index] is Use.INPUT and not survey.date_spellings
            if survey is None or is_row_names:
                readings.append(Reading(Attribute(name, "string"), "it has no name, like row numbers"))
                continue
            try:
                readings.append(reading_of(name, survey, self._uses[index]))
            except Ambiguous as error:
                ambiguous[index] = error
        if ambiguous:
            raise self._refusal(ambiguous, roles)
        is_for_training = self._wishes.target is not Use.TARGET and not roles.trained_on
        if is_for_training and roles.target is not None and surveys[roles.target].is_empty and self.expected_rows:
            name = shorten(readings[roles.target].attribute.name)
            raise DataError(self._table.path, None, f"the target '{name}' is empty: choose another with -c")
        return readings

    def _refusal(self, ambiguous: dict[int, Ambiguous], roles: Roles) -> DataError:
        """The advice covers all the columns at fault, so that one more try is enough."""
        (first, error), *others = ambiguous.items()
        names = [shorten(self._table.names[index] or f"column{index + 1}") for index in ambiguous]
        as_labels = self._labelled | {index for index, each in ambiguous.items() if AS_LABELS in each.advice}
        advice = error.advice.replace(AS_LABELS, f"-n {_listed(as_labels)}")
        if roles.trained_on:
            advice = error.advice.partition(", or read it as labels")[0]
        elif first != roles.target:
            advice += f"; -ignore {_listed(roles.left_out.keys() | ambiguous.keys() - {roles.target})} leaves it out"
        if others:
            advice += f". Also in doubt: {shorten(', '.join(names[1:]), 200)}"
        return DataError(self._table.path, None, f"the column '{names[0]}' {error.cause}: {advice}")

    def _with_reasons(self, roles: Roles, surveys: dict[int, Survey]) -> Roles:
        """Separators at the end of each line make columns that are not worth a word."""
        names = self._table.names
        spare = {index for index in roles.inputs if not names[index] and surveys[index].is_empty}
        inputs = tuple(index for index in roles.inputs if index not in spare)
        reasons = {index: self._readings[index].remark for index in inputs if self.attributes[index].kind == "string"}
        left_out = {index: reason for index, reason in roles.left_out.items() if names[index]}
        return replace(roles, inputs=inputs, left_out=left_out | reasons)

    def _second_pass(self) -> Batches:
        rows, kept, self._kept = 0, self._kept, None
        with closing(self._table.batches(self._as_text) if kept is None else (batch for batch in kept)) as batches:
            for batch in self._unchanged(batches):
                rows += len(batch[0])
                yield batch
        if rows != self.expected_rows:
            raise self._table.changed()

    def _unchanged(self, batches: Batches) -> Iterator[list[pa.Array]]:
        try:
            for batch in batches:
                self._table.require_unchanged()
                yield batch
        except DataError:
            self._table.require_unchanged()  # which would be the cause
            raise

    def _rows_of(self, batch: list[pa.Array]) -> Rows:
        texts: dict[str, int] = {}
        columns = np.empty((len(batch), len(batch[0])))
        try:
            for values, reading, cells in zip(columns, self._readings, batch, strict=True):
                is_wanted = self._wishes.strings or reading.attribute.kind != "string"
                values[:] = reading.values(cells, texts) if is_wanted else np.nan
        except NotAsSurveyed:
            raise self._table.changed() from None
        return Rows(columns.T, np.ones(len(batch[0])), list(texts))


def _listed(indices: Iterable[int]) -> str:
    return ",".join(str(index + 1) for index in sorted(indices))
