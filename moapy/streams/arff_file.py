import numpy as np

from moapy.core.block import Block
from moapy.core.errors import DataError
from moapy.core.header import Header
from moapy.formats.arff.reader import ArffReader
from moapy.options.errors import TaskError
from moapy.options.kinds import File, Int, path_of
from moapy.streams.stream import Source, Stream


class ArffFileStream(Stream, name="ArffFileStream"):
    """The rows of an ARFF file, plain or gzipped, read as they are needed."""

    file = File("arffFile", "f", "The file to read.", extension="arff", output=False)
    class_index = Int("classIndex", "c", -1, "Which attribute is the target: 1 (or 0) is the first, -1 the last.", -1)

    def open(self, *, strings: bool = False) -> Source:
        if not self.file:
            raise TaskError("ArffFileStream needs a file: -s (ArffFileStream -f FILE)")
        reader = ArffReader(path_of(self.file), strings=strings)
        if self.class_index > len(reader.attributes):
            reader.close()
            raise DataError(
                self.file, None, f"-c is {self.class_index}, but it has {len(reader.attributes)} attributes"
            )
        target = len(reader.attributes) - 1 if self.class_index < 0 else max(self.class_index - 1, 0)
        return _ArffSource(reader, target, strings)


class _ArffSource(Source):
    def __init__(self, reader: ArffReader, target: int, strings: bool) -> None:
        self._reader, self._target = reader, target
        attributes = reader.attributes
        inputs = [
            i for i, attribute in enumerate(attributes) if i != target and (strings or attribute.kind != "string")
        ]
        self._inputs = np.array(inputs, np.int64)
        before_target = int(np.searchsorted(self._inputs, target))
        self.header = Header(reader.relation, tuple(attributes[i] for i in inputs), attributes[target], before_target)

    @property
    def expected_rows(self) -> int | None:
        return self._reader.expected_rows

    def read(self, most: int) -> Block:
        values, weights, texts = self._reader.read(most)
        return Block(values.take(self._inputs, axis=1), values[:, self._target].copy(), weights, texts)

    def close(self) -> None:
        self._reader.close()
