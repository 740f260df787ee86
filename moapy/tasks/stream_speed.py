import time
from contextlib import closing

from moapy.core.workers import Workers
from moapy.options.kinds import Int
from moapy.streams.feed import Feed
from moapy.streams.wrapping import inner_stream
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task

ROWS_MADE, SECONDS_TAKEN = "Number of instances generated", "Time elapsed"


class MeasureStreamSpeed(Task, name="MeasureStreamSpeed"):
    """Times how fast a stream gives its rows, on one thread. Opening it and compiling are left out."""

    stream = inner_stream("The rows.")
    rows = Int("generateSize", "g", 10000000, "Stop after this many rows.", 0)

    def perform(self, monitor: Monitor, workers: Workers) -> str:
        rows, seconds = 0, 0.0
        with closing(self.stream.open()) as source, closing(Feed(source, self.rows, ahead=False)) as feed:
            while not monitor.should_stop():
                began = time.perf_counter()
                if not (count := len(feed.take(self.rows))):
                    break
                rows, seconds = rows + count, seconds + time.perf_counter() - began
                monitor.progress(rows, feed.expected_rows)
        speed = rows / seconds if seconds else 0.0
        return f"{ROWS_MADE} = {rows:,}\n{SECONDS_TAKEN} = {seconds:.4g}\nInstances per second = {speed:,.0f}"
