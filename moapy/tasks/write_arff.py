import gzip
from contextlib import ExitStack, closing

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import MoapyError
from moapy.core.files import whole_file
from moapy.core.workers import Workers
from moapy.formats.arff.writer import ArffWriter
from moapy.options.errors import TaskError
from moapy.options.kinds import File, Flag, Int, Part, path_of
from moapy.streams.feed import Feed
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Stream
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task


class WriteStreamToARFFFile(Task, name="WriteStreamToARFFFile"):
    """Writes the rows of a stream to an ARFF file, gzipped if its name ends in .gz.

    The file appears whole or not at all.
    """

    stream = Part("stream", "s", Stream, RandomTreeGenerator(), "The rows.")
    file = File("arffFile", "f", "The file to write.", extension="arff", output=True)
    max_instances = Int("maxInstances", "m", 10000000, "Stop after this many rows.", 0)
    no_header = Flag("suppressHeader", "h", "Write the rows alone.")

    def whole_outputs(self) -> list[str]:
        return [self.file] * bool(self.file) + super().whole_outputs()

    def perform(self, monitor: Monitor, workers: Workers) -> str:
        if not self.file:
            raise TaskError("WriteStreamToARFFFile needs a file to write: -f FILE")
        path = path_of(self.file)
        with ExitStack() as stack:
            source = stack.enter_context(closing(self.stream.open(strings=True)))
            feed = stack.enter_context(closing(Feed(source, self.max_instances, ahead=workers.threads > 1)))
            file = stack.enter_context(whole_file(path))
            write = file.write
            if path.suffix.lower() == ".gz":
                write = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0)).write
            header, written = source.header, 0
            at = len(header.inputs) if header.target_position is None else header.target_position
            writer = ArffWriter(header.name, (*header.inputs[:at], header.target, *header.inputs[at:]))
            write(b"" if self.no_header else writer.header())

            def lines_of(block: Block) -> tuple[int, bytes]:
                values = np.insert(block.inputs, at, block.targets, axis=1)
                return len(block), writer.rows(values, block.weights, block.texts)

            lines_of(feed.take(0))  # compiles here, where Ctrl-C can interrupt it
            for rows, lines in workers.in_order(lines_of, feed):
                if monitor.should_stop():
                    raise MoapyError(f"stopped: {self.file} was not written")
                write(lines)
                written += rows
                monitor.progress(written, feed.expected_rows)
        return f"Stream written to ARFF file {self.file}"
