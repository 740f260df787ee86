"""Refusing at the start an output that would fail at the end, or destroy an input."""

import os
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import MoapyError
from moapy.core.files import descriptor_named


class NamedFile(NamedTuple):
    """`named_by` is the option, such as -f, if there is one."""

    path: Path
    named_by: str = ""
    role: str = "an input"


def check_outputs(outputs: Sequence[NamedFile], inputs: Sequence[NamedFile]) -> None:
    for output in outputs:
        _require_writable(output.path)
    for read, written in product(inputs, outputs):
        options = f"({' and '.join(filter(None, [read.named_by, written.named_by]))})"
        if _same_file(read.path, written.path):
            raise MoapyError(f"{written.path} is both {read.role} and an output of the task {options}")
        if read.path.is_dir() and written.path.resolve().is_relative_to(read.path.resolve()):
            raise MoapyError(f"the output {written.path} is inside {read.path}, an input of the task {options}")
    for first, second in combinations(outputs, 2):
        take_turns = None not in (descriptor_named(first.path), descriptor_named(second.path))
        if _same_file(first.path, second.path) and not take_turns:
            raise MoapyError(f"{first.path} is two outputs of the task ({first.named_by} and {second.named_by})")


def _require_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise MoapyError(f"cannot write {path}: the folder {path.parent} does not exist")
    if path.is_dir():
        raise MoapyError(f"cannot write {path}: it is a folder")
    if descriptor_named(path) is None and not os.access(path if path.exists() else path.parent, os.W_OK):
        raise MoapyError(f"cannot write {path}: {'it' if path.exists() else 'its folder'} is read-only")


def _same_file(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.is_file() and path.samefile(other)
    return path.resolve() == other.resolve()
