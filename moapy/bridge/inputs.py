"""Giving MOA the rows and columns that moapy learns from. MOA reads only plain ARFF, and knows no strings or dates."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from moapy.core.block import Block
from moapy.core.errors import USER_ERRORS, MoapyError
from moapy.core.header import Attribute, Header
from moapy.formats.packed import is_packed
from moapy.options.errors import TaskError
from moapy.options.kinds import JAVA_INT_MAX, path_of
from moapy.options.outline import Outline, Setting, outline, with_values
from moapy.options.parser import parse
from moapy.options.registry import components, find
from moapy.options.scanner import Span
from moapy.streams.conforming import open_for_model
from moapy.streams.files import ArffFileStream, FileStream
from moapy.streams.given import GivenStream
from moapy.streams.stream import Source, Stream
from moapy.tasks.learning_task import LearningTask
from moapy.tasks.prequential import EvaluatePrequential, EvaluatePrequentialRegression
from moapy.tasks.task import Task
from moapy.tasks.write_arff import WriteStreamToARFFFile

_LEARNS = re.compile("Evaluate|LearnModel|AL[A-Z]")
_PREDICTS_NUMBERS = re.compile("Regression|MultiTarget|PredictionIntervals")


def with_readable_streams(task: Task, folder: Path) -> Task:
    """Return the task on ARFF copies of its inputs, written into the folder, where MOA needs them."""
    return _Copies(folder).in_task(task).with_files(lambda _, file: str(path_of(file)))


def with_readable_streams_in(text: str, folder: Path) -> str:
    """Do the same for a task that moapy cannot parse. All the rest of its text stays as it is."""
    streams = _Copies(folder).in_outline(outline(text), None)
    return with_values(text, {span: stream.canonical(Stream.package) for span, stream in streams})


def for_moa(attribute: Attribute) -> Attribute:
    """A date is its milliseconds since 1970. To MOA a label of ? is a missing value, even in quotes."""
    if attribute.kind == "date":
        return Attribute(attribute.name)
    return replace(attribute, labels=tuple("(?)" if label == "?" else label for label in attribute.labels))


def _moa_can_read(stream: Stream) -> bool:
    """Say whether MOA, given this stream as it is, has the same columns as moapy."""
    if not isinstance(stream, ArffFileStream) or is_packed(path_of(stream.file)):
        return False
    if isinstance(stream.class_index, str) or stream.ignore:
        return False
    if path_of(stream.file).is_file():  # a pipe can be read only once
        with suppress(*USER_ERRORS), closing(stream.open(strings=True)) as source:  # MOA may read what moapy refuses
            return all(each.kind in ("numeric", "nominal") for each in (*source.header.inputs, source.header.target))
    return True


def _needs_copies(*streams: Stream) -> bool:
    parts = (part for stream in streams for part in stream.walk())
    return any(isinstance(part, FileStream | GivenStream) and not _moa_can_read(part) for part in parts)


def _header_of(stream: Stream) -> Header:
    with closing(stream.open()) as source:
        return source.header


def _as_part_of(joined: Header, own: Header) -> Header:
    """Return a stream's header with the order and the labels that it has when it is joined to another."""
    same_inputs = {each.name for each in own.inputs} == {each.name for each in joined.inputs}
    same_target = set(own.target.labels) <= set(joined.target.labels)
    target = replace(joined.target, name=own.target.name) if same_target else own.target
    return Header(own.name, joined.inputs if same_inputs else own.inputs, target)


def _task_like(name: str) -> LearningTask | None:
    """Return a task of moapy's that wants the same kind of target, if this is the name of a task that learns."""
    with suppress(TaskError):
        return find(name, LearningTask)() if name else None
    if not _LEARNS.match(name):
        return None
    return EvaluatePrequentialRegression() if _PREDICTS_NUMBERS.search(name) else EvaluatePrequential()


def _stream_of_files(setting: Setting, task: LearningTask | None) -> Stream | None:
    """Return the setting's value as the task reads it, if it is a stream that moapy knows and that reads a file."""
    try:
        stream = parse(setting.value, Stream) if setting.part.name else None
    except TaskError:
        if any(kind.moa_name.endswith(f".{setting.part.name}") for kind in components(FileStream)):
            raise
        return None
    if not (stream and any(isinstance(part, FileStream) for part in stream.walk())):
        return None
    takes_it = task and isinstance(stream, type(task).stream.role)  # MOA's EvaluateConceptDrift takes files too
    return task.replace(stream=stream).fitted_stream() if task and takes_it else stream


class _Copies:
    """MOA matches columns and labels by position, so files that are used together are copied under one header."""

    def __init__(self, folder: Path) -> None:
        self._paths = (folder / f"input{number}.arff" for number in count())

    def in_task(self, task: Task) -> Task:
        if not isinstance(task, LearningTask):
            streams = {keyword: part for keyword, part in task.values.items() if isinstance(part, Stream)}
            return task.replace(**{keyword: self._in_stream(part) for keyword, part in streams.items()})
        if not isinstance(training := task.values["learner"], LearningTask):
            return task.replace(stream=self._in_stream(task.fitted_stream()))
        stream = self._after_training(task.fitted_stream(), training.fitted_stream())
        return task.replace(learner=self.in_task(training), stream=stream)

    def in_outline(self, owner: Outline, task: LearningTask | None) -> Iterator[tuple[Span, Stream]]:
        """Yield the streams to put into the text. `task` stands for the nearest one around this part."""
        task = _task_like(owner.name) or task
        trainings = [setting.part for setting in owner.settings if setting.part.name.startswith("LearnModel")]
        trained_on = (_stream_of_files(each, _task_like(part.name)) for part in trainings for each in part.settings)
        training = next(filter(None, trained_on), None)
        for setting in owner.settings:
            if stream := _stream_of_files(setting, task):
                yield setting.span, self._after_training(stream, training) if training else self._in_stream(stream)
            else:
                yield from self.in_outline(setting.part, task)

    def _after_training(self, stream: Stream, training: Stream) -> Stream:
        return self._in_stream(stream, _header_of(training) if _needs_copies(stream, training) else None)

    def _in_stream(self, stream: Stream, header: Header | None = None) -> Stream:
        if isinstance(stream, FileStream | GivenStream):
            if header is None and _moa_can_read(stream):
                return stream.with_files(lambda _, file: str(path_of(file)))
            return self._copy(open_for_model(stream, header) if header else stream.open())
        parts = {keyword: part for keyword, part in stream.values.items() if isinstance(part, Stream)}
        headers = dict.fromkeys(parts, header)
        if len(parts) > 1 and (header or _needs_copies(stream)):
            joined = header or _header_of(stream)
            headers = {keyword: _as_part_of(joined, _header_of(part)) for keyword, part in parts.items()}
        return stream.replace(**{keyword: self._in_stream(part, headers[keyword]) for keyword, part in parts.items()})

    def _copy(self, source: Source) -> Stream:
        path, position = next(self._paths), source.header.target_position
        with closing(source):
            WriteStreamToARFFFile(stream=_ForMoa(source), file=path, max_instances=JAVA_INT_MAX).run()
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
