"""ARFF text that Weka, liac-arff and MOA read back."""

from collections.abc import Sequence

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.formats.arff.tokens import quoted
from moapy.formats.delimited import LineFormat
from moapy.formats.text import encode

_DATE_TYPE = "date \"yyyy-MM-dd'T'HH:mm:ss.SSSX\""


class ArffWriter:
    def __init__(self, relation: str, attributes: Sequence[Attribute]) -> None:
        self._relation, self._attributes = relation, attributes
        self._labels = {i: [*map(quoted, a.labels)] for i, a in enumerate(attributes) if a.kind == "nominal"}
        self._text_columns = [i for i, a in enumerate(attributes) if a.kind in ("string", "date")]
        self._format = LineFormat(len(attributes), self._labels)

    def header(self) -> bytes:
        lines = [f"@relation {quoted(self._relation or 'stream')}", ""]
        for column, attribute in enumerate(self._attributes):
            types = {"nominal": "{" + ",".join(self._labels.get(column, ())) + "}", "date": _DATE_TYPE}
            lines.append(f"@attribute {quoted(attribute.name)} {types.get(attribute.kind, attribute.kind)}")
        return encode("\n".join([*lines, "", "@data", ""]))

    def rows(self, values: Floats, weights: Floats, texts: Sequence[str]) -> bytes:
        """Return the lines of these rows. `texts` is what their string cells index."""
        lines = self._lines(values, texts)
        if (weights == 1.0).all():
            return lines
        weighted = zip(lines.splitlines(), weights.tolist(), strict=True)
        return b"".join(line + (b"\n" if weight == 1.0 else b",{%r}\n" % weight) for line, weight in weighted)

    def _lines(self, values: Floats, texts: Sequence[str]) -> bytes:
        if not self._text_columns:
            return self._format.lines(values)
        values, words = values.copy(), dict(self._labels)
        for column in self._text_columns:
            present = ~np.isnan(values[:, column])
            distinct, values[present, column] = np.unique(values[present, column].astype(np.int64), return_inverse=True)
            if self._attributes[column].kind == "date":
                words[column] = np.datetime_as_string(distinct.astype("datetime64[ms]"), timezone="UTC").tolist()
            else:
                words[column] = [quoted(texts[index]) for index in distinct]
        return LineFormat(len(self._attributes), words).lines(values)
