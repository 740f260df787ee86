"""What holds for every registered stream."""

from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

import moapy
from moapy.options.parser import parse
from moapy.options.registry import components
from moapy.streams.files import CsvFileStream, ParquetFileStream
from moapy.streams.stream import Stream
from moapy.streams.wrapping import read_fully

SEGMENT = f"(ArffFileStream -f ({moapy.sample_path('segment')}))"
# Settings that reach more of a stream's code in a thousand rows than its defaults do.
VARIANTS = [
    "RandomRBFGeneratorDrift -s 0.05 -k 7",
    "WaveformGeneratorDrift -d 5",
    "ConceptDriftStream -s (SEAGenerator -b) -d (SineGenerator -b) -p 500 -w 30",
    "RecurrentConceptDriftStream -s SEAGenerator -d (SEAGenerator -i 2) -p 50 -w 3 -x 21 -y 50 -z 9",
    f"ConceptDriftRealStream -s (CacheShuffledStream -s {SEGMENT} -m 70) -d LEDGenerator -p 600 -w 100",
    f"ImbalancedStream -s {SEGMENT} -c 0.2;0.1;0.1;0.2;0.1;0.2;0.1",
    "FilteredStream -s (FilteredStream -s AgrawalGenerator) -f StandardisationFilter",
    "FilteredStream -s (FilteredStream -s SEAGenerator -f NormalisationFilter) -f ReplacingMissingValuesFilter",
]
STREAMS = [stream() for stream in components(Stream)] + [parse(text, Stream) for text in VARIANTS]
every_stream = pytest.mark.parametrize("stream", STREAMS, ids=lambda stream: stream.short_name())


def ready(stream):
    if isinstance(stream, CsvFileStream | ParquetFileStream):
        table = pa.table({"x": np.random.default_rng(0).random(1000), "y": ["a", "b"] * 500})
        (pyarrow.csv.write_csv if isinstance(stream, CsvFileStream) else pyarrow.parquet.write_table)(table, "table")
        return stream.replace(file="table")
    return stream.replace(file=moapy.sample_path("random_tree")) if hasattr(stream, "file") else stream


@every_stream
def test_a_restarted_stream_repeats_whatever_the_block_size(stream):
    passes = []
    for size in (1000, 7):
        with closing(ready(stream).open()) as source:
            blocks = [read_fully(source, min(size, 1000 - start)) for start in range(0, 1000, size)]
        passes.append(np.vstack([np.column_stack([b.inputs, b.targets, b.weights]) for b in blocks]))
    assert len(passes[0]) == 1000
    assert len(np.unique(passes[0], axis=0)) > 1
    assert_array_equal(*passes)


@every_stream
def test_rows_fit_the_header(stream):
    with closing(ready(stream).open()) as source:
        block, attributes = read_fully(source, 1000), (*source.header.inputs, source.header.target)
    assert len({attribute.name for attribute in attributes}) == len(attributes)
    for attribute, column in zip(attributes, [*block.inputs.T, block.targets], strict=True):
        if attribute.kind == "nominal":
            assert set(column[~np.isnan(column)]) <= set(range(len(attribute.labels)))
