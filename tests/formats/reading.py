from contextlib import closing
from pathlib import Path

import numpy as np

from moapy.options.parser import parse
from moapy.streams.stream import Stream
from moapy.streams.wrapping import read_fully


def read(stream):
    """Return the name, kind and labels of each input and of the target, and all the rows."""
    with closing((parse(stream, Stream) if isinstance(stream, str) else stream).open()) as source:
        block, header = read_fully(source, 2_000_000), source.header
    attributes = [(a.name, a.kind, a.labels) for a in (*header.inputs, header.target)]
    return attributes, np.column_stack([block.inputs, block.targets])


def write(content, name="data.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read_csv(content, options="", name="data.csv"):
    return read(f"CsvFileStream -f {write(content, name)} {options}")


def table(**columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])


def names(attributes):
    return [name for name, _, _ in attributes]
