"""Giving MOA the rows and columns that moapy learns from. MOA reads only plain ARFF, and knows no strings or dates."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from moapy.core.block import Block
from moapy.core.errors import USER_ERRORS, MoapyError
from moapy.core.header import Attribute
from moapy.options.component import C, Component
from moapy.options.errors import TaskError
from moapy.options.kinds import JAVA_INT_MAX, path_of
from moapy.options.outline import Outline, outline, with_values
from moapy.options.parser import parse
from moapy.options.registry import find
from moapy.options.scanner import Span
from moapy.streams.files import ArffFileStream, FileStream
from moapy.streams.given import GivenStream
from moapy.streams.stream import Source, Stream
from moapy.tasks.learning_task import LearningTask
from moapy.tasks.prequential import EvaluatePrequential, EvaluatePrequentialRegression
from moapy.tasks.task import Task
from moapy.tasks.write_arff import WriteStreamToARFFFile

_PREDICTS_NUMBERS = re.compile("Regression|MultiTarget|PredictionIntervals")


def with_readable_streams(task: Task, folder: Path) -> Task:
    """Return the task on ARFF copies of its inputs, written into the folder, where MOA needs them."""
    copies = _Copies(folder)

    def readable(part: Component) -> Component:
        return copies.readable(part) if isinstance(part, FileStream | GivenStream) else part

    return _fitted(task.with_parts(_fitted)).with_parts(readable).with_files(lambda _, file: str(path_of(file)))


def with_readable_streams_in(text: str, folder: Path) -> str:
    """Do the same for a task that moapy cannot parse. All the rest of its text stays as it is."""
    copies = _Copies(folder)
    streams = {span: copies.readable(stream) for span, stream in _file_streams(outline(text), EvaluatePrequential())}
    return with_values(text, {span: stream.canonical(Stream.package) for span, stream in streams.items()})


def for_moa(attribute: Attribute) -> Attribute:
    """A date is its milliseconds since 1970. To MOA a label of ? is a missing value, even in quotes."""
    if attribute.kind == "date":
        return Attribute(attribute.name)
    return replace(attribute, labels=tuple("(?)" if label == "?" else label for label in attribute.labels))


def _moa_can_read(stream: Stream) -> bool:
    """Say whether MOA, given this stream as it is, has the same columns as moapy."""
    if not isinstance(stream, ArffFileStream) or stream.file.lower().endswith((".gz", ".zip")):
        return False
    if isinstance(stream.class_index, str) or stream.values.get("ignored"):
        return False
    if path_of(stream.file).is_file():  # a pipe can be read only once
        with suppress(*USER_ERRORS), closing(stream.open(strings=True)) as source:  # MOA may read what moapy refuses
            return all(each.kind in ("numeric", "nominal") for each in (*source.header.inputs, source.header.target))
    return True


def _fitted(part: C) -> C:
    return part.replace(stream=part.fitted_stream()) if isinstance(part, LearningTask) else part


def _file_streams(owner: Outline, task: LearningTask) -> Iterator[tuple[Span, Stream]]:
    """Yield those that moapy knows, as they are read by the nearest task around them."""
    task = _task_like(owner.name) or task
    for setting in owner.settings:
        if _is_a_file_stream(setting.part.name):
            yield setting.span, task.replace(stream=parse(setting.value, FileStream)).fitted_stream()
        else:
            yield from _file_streams(setting.part, task)


def _task_like(name: str) -> LearningTask | None:
    """Return a task of moapy's that wants the same kind of target, if this is the name of a task."""
    with suppress(TaskError):
        return find(name, LearningTask)()
    return EvaluatePrequentialRegression() if _PREDICTS_NUMBERS.search(name) and "Stream" not in name else None


def _is_a_file_stream(name: str) -> bool:
    with suppress(TaskError):
        return bool(name and find(name, FileStream))
    return False


class _Copies:
    def __init__(self, folder: Path) -> None:
        self._paths = (folder / f"input{number}.arff" for number in count())

    def readable(self, stream: Stream) -> Stream:
        if _moa_can_read(stream):
            return stream.with_files(lambda _, file: str(path_of(file)))
        path = next(self._paths)
        with closing(stream.open()) as source:
            WriteStreamToARFFFile(stream=_ForMoa(source), file=path, max_instances=JAVA_INT_MAX).run()
        position = source.header.target_position
        is_last = position is None or position == len(source.header.inputs)
        return ArffFileStream(file=path, class_index=-1 if is_last else (position or 0) + 1)


class _ForMoa(Stream, Source):
    """An open stream, with its columns as MOA can take them."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, header = source, source.header
        self.header = replace(header, inputs=tuple(map(for_moa, header.inputs)), target=for_moa(header.target))

    def open(self, *, strings: bool = False) -> Source:
        return self

    def read(self, most: int) -> Block:
        block = self._source.read(most)
        if (block.weights != 1.0).any():
            raise MoapyError(f"the rows of {self.header.name} have weights, which MOA cannot read")
        return block
