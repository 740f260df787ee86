"""Making a task's files readable by MOA, which knows neither `~`, gzip, CSV nor Parquet."""

import gzip
import shutil
import zlib
from itertools import count
from pathlib import Path

from moapy.core.errors import DataError
from moapy.options.component import Component
from moapy.options.kinds import JAVA_INT_MAX, File, path_of
from moapy.streams.files import ArffFileStream, TableStream
from moapy.streams.given import GivenStream
from moapy.tasks.learning_task import LearningTask
from moapy.tasks.task import Task
from moapy.tasks.write_arff import WriteStreamToARFFFile


def readable_by_moa(task: Task, folder: Path) -> Task:
    """Return the task on plain ARFF copies of its inputs, written into the folder, where it needs them."""
    copies = (folder / f"input{number}.arff" for number in count())

    def as_arff(part: Component) -> Component:
        if not isinstance(part, TableStream | GivenStream):
            return part
        copy = next(copies)
        WriteStreamToARFFFile(stream=part, file=copy, max_instances=JAVA_INT_MAX).run()
        return ArffFileStream(file=copy, class_index=part.values.get("class_index", -1))

    def unpacked(option: File, file: str) -> str:
        path = path_of(file)
        if option.output or path.suffix.lower() != ".gz":
            return str(path)
        with gzip.open(path) as packed, (copy := next(copies)).open("wb") as plain:
            try:
                shutil.copyfileobj(packed, plain)
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise DataError(file, None, "the file is not a whole gzip file") from None
        return str(copy)

    if isinstance(task, LearningTask):
        task = task.replace(stream=task.fitted_stream())
    return task.with_parts(as_arff).with_files(unpacked)
