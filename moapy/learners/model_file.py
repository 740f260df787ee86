"""Models in files, for all learners alike. docs/models.md describes the format."""

import errno
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, get_args

from moapy.core.collector import collector_paused
from moapy.core.columns import Columns
from moapy.core.errors import DataError, MoapyError, shorten
from moapy.core.files import whole_file
from moapy.core.header import Attribute, Header, Kind
from moapy.core.state import LaterState
from moapy.core.state_archive import read_state, write_state
from moapy.core.version import __version__
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import DEFAULT_SEED, Classifier, Learner, Regressor, require_target
from moapy.learners.limits import require_sane_size
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.parser import parse

FORMAT = 2
_KIND = "moapy model"
_ZIP, _JAVA = b"PK", (b"\x1f\x8b", b"\xac\xed")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_NO_MODEL, _DAMAGED = "this is not a saved model, or it is damaged", "the model is cut off or damaged"


def require_saveable(learner: Learner) -> None:
    if not learner.can_be_saved:
        raise MoapyError(f"{learner.short_name()} is plain Python, whose state could be saved only as code to run")


def write_model(path: Path, learned: LearnedModel) -> None:
    with whole_file(path) as file, collector_paused():
        write_archive(file, learned)


def write_archive(file: BinaryIO, learned: LearnedModel) -> None:
    require_saveable(learned.learner)
    state = import_module("moapy.core.state_transfer").state_of(learned.model)
    about = {"kind": _KIND, "format": FORMAT, "moapy": __version__, "learner": str(learned.learner)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("model.json", "w") as member:
            member.write(json.dumps({**about, "header": asdict(learned.header)}).encode())
        write_state(archive, state)


def read_learner(path: Path) -> Learner:
    with path.open("rb") as file, _opened(file, path) as (_, learner, _):
        return learner


def load_model(path: str | os.PathLike[str]) -> LearnedModel:
    """Return a saved model, which has `predict`, `predict_proba` and `partial_fit`."""
    with path_of(os.fspath(path)).open("rb") as file:
        return read_archive(file, path)


def read_archive(file: BinaryIO, path: object) -> LearnedModel:
    with _opened(file, path) as (archive, learner, header), collector_paused():
        state, transfer = read_state(archive), import_module("moapy.core.state_transfer")
        fresh, columns = learner.build(header, DEFAULT_SEED), Columns(header.label_counts(), header.classes)
        return LearnedModel(learner, transfer.restored(fresh, state, columns), header)


@contextmanager
def _opened(file: BinaryIO, path: object) -> Iterator[tuple[zipfile.ZipFile, Learner, Header]]:
    if (start := file.read(2)) in _JAVA:
        raise DataError(path, None, "MOA saved this, as Java objects. Learn it again here, or use --engine moa")
    if start != _ZIP:
        raise DataError(path, None, _NO_MODEL if start else "the file is empty")
    try:
        with zipfile.ZipFile(file) as archive:
            if any(member.compress_type not in _METHODS for member in archive.infolist()):
                raise zipfile.BadZipFile
            yield archive, *_contents(archive, path)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError):
        raise DataError(path, None, _DAMAGED) from None
    except OSError as error:
        if error.errno != errno.EINVAL:  # a seek to before the start
            raise
        raise DataError(path, None, _DAMAGED) from None
    except LaterState as error:
        raise DataError(path, None, f"a later moapy or plugin saved this model: {error}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError, TaskError) as error:
        raise DataError(path, None, f"the model is damaged: {error}") from None


def _contents(archive: zipfile.ZipFile, path: object) -> tuple[Learner, Header]:
    about = json.loads(archive.read("model.json")) if "model.json" in archive.namelist() else {}
    if about.get("kind") != _KIND:
        raise DataError(path, None, _NO_MODEL)
    if about["format"] > FORMAT:
        raise DataError(
            path, None, f"it is in format {about['format']}, of a later moapy; this one reads up to {FORMAT}"
        )
    try:
        learner, header = parse(about["learner"], Learner), about["header"]
    except TaskError as error:
        cause = f"its learner, {shorten(about['learner'])}, is unknown here: load its plugin (--plugin)"
        raise (DataError(path, None, cause) if error.choices else error) from None
    if any(isinstance(part, Trained) for part in learner.walk()):
        raise ValueError("it names another model")
    *inputs, target = map(_attribute, (*header["inputs"], header["target"]))
    header = Header(header["name"], tuple(inputs), target, header["target_position"])
    _require_fit(learner, header)
    return learner, header


def _attribute(stored: dict[str, Any]) -> Attribute:
    attribute = Attribute(**{**stored, "labels": tuple(stored["labels"])})
    texts = (attribute.name, attribute.date_pattern, attribute.label_type, *attribute.labels)
    if attribute.kind not in get_args(Kind) or not all(type(text) is str for text in texts):
        raise ValueError("its header has an attribute of no known kind")
    return attribute


def _require_fit(learner: Learner, header: Header) -> None:
    """Ask of the learner and the header what a task asked before it built the model."""
    try:
        require_sane_size(learner)
        for part in learner.walk():
            if isinstance(part, Classifier) != isinstance(part, Regressor):
                require_target(Classifier if isinstance(part, Classifier) else Regressor, header)
    except MoapyError:
        raise ValueError("its learner cannot have been built for its header") from None
