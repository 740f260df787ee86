"""What holds for every registered stream."""

from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

import moapy
from moapy.options.registry import components
from moapy.streams.files import CsvFileStream, ParquetFileStream
from moapy.streams.stream import Stream

every_stream = pytest.mark.parametrize("stream", components(Stream))


def ready(stream):
    if stream in (CsvFileStream, ParquetFileStream):
        table = pa.table({"x": np.random.default_rng(0).random(1000), "y": ["a", "b"] * 500})
        (pyarrow.csv.write_csv if stream is CsvFileStream else pyarrow.parquet.write_table)(table, "table")
        return stream(file="table")
    return stream(file=moapy.sample_path("random_tree")) if hasattr(stream, "file") else stream()


@every_stream
def test_a_restarted_stream_repeats_whatever_the_block_size(stream):
    passes = []
    for size in (1000, 7):
        with closing(ready(stream).open()) as source:
            blocks = [source.read(min(size, 1000 - start)) for start in range(0, 1000, size)]
        passes.append(np.vstack([np.column_stack([b.inputs, b.targets, b.weights]) for b in blocks]))
    assert len(passes[0]) == 1000
    assert len(np.unique(passes[0], axis=0)) > 1
    assert_array_equal(*passes)
