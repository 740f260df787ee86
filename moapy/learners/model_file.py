"""Models in files, for all learners alike. docs/models.md describes the format."""

import errno
import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from moapy.core.errors import DataError, MoapyError, shorten
from moapy.core.files import whole_file
from moapy.core.header import Attribute, Header
from moapy.core.version import __version__
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import DEFAULT_SEED, Learner
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.parser import parse

FORMAT = 1
_KIND = "moapy model"
_ZIP, _JAVA = b"PK", (b"\x1f\x8b", b"\xac\xed")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_NO_MODEL, _DAMAGED = "this is not a saved model, or it is damaged", "the model is cut off or damaged"


def require_saveable(learner: Learner) -> None:
    if not learner.can_be_saved:
        raise MoapyError(f"{learner.short_name()} is plain Python, whose state could be saved only as code to run")


def write_model(path: Path, learned: LearnedModel) -> None:
    with whole_file(path) as file:
        write_archive(file, learned)


def write_archive(file: BinaryIO, learned: LearnedModel) -> None:
    require_saveable(learned.learner)
    pools: dict[Any, list[Any]] = {}
    sizes: dict[Any, int] = {}

    def keep(array: Any) -> dict[str, object]:
        start = sizes.get(array.dtype, 0)
        pools.setdefault(array.dtype, []).append(array.ravel())
        sizes[array.dtype] = start + array.size
        return {"pool": list(pools).index(array.dtype), "start": start, "shape": array.shape}

    state = import_module("moapy.core.jit.state").taken_apart(learned.model, keep)
    about = {"kind": _KIND, "format": FORMAT, "moapy": __version__, "learner": str(learned.learner)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in {"model": {**about, "header": asdict(learned.header)}, "state": state}.items():
            with archive.open(f"{name}.json", "w") as member:
                member.write(json.dumps(content, allow_nan=False).encode())
        for number, (dtype, arrays) in enumerate(pools.items()):
            with archive.open(f"pool{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.concatenate(arrays, dtype=_packed(dtype)), allow_pickle=False)


def read_learner(path: Path) -> Learner:
    with path.open("rb") as file, _opened(file, path) as (_, learner, _):
        return learner


def load_model(path: str | os.PathLike[str]) -> LearnedModel:
    """Return a saved model, which has `predict`, `predict_proba` and `partial_fit`."""
    with path_of(os.fspath(path)).open("rb") as file:
        return read_archive(file, path)


def read_archive(file: BinaryIO, path: object) -> LearnedModel:
    with _opened(file, path) as (archive, learner, header):
        pools: dict[int, Any] = {}

        def fetch(place: dict[str, Any], dtype: Any) -> Any:
            number, start, shape = place["pool"], place["start"], place["shape"]
            if number not in pools:  # read whole, so that its checksum is tested first
                pools[number] = np.lib.format.read_array(
                    io.BytesIO(archive.read(f"pool{number}.npy")), allow_pickle=False
                )
            if pools[number].dtype != _packed(dtype):
                raise ValueError("an array has another type")
            return pools[number][start : start + math.prod(shape)].astype(dtype).reshape(shape)

        state, blank = json.loads(archive.read("state.json")), learner.build(header, DEFAULT_SEED)
        return LearnedModel(learner, import_module("moapy.core.jit.state").put_together(blank, state, fetch), header)


def _packed(dtype: Any) -> Any:
    """Leave out the gaps between a record's fields."""
    return np.dtype([(name, dtype[name]) for name in dtype.names]) if dtype.names else dtype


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
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError, TaskError) as error:
        raise DataError(path, None, f"the model is damaged: {error}") from None


def _contents(archive: zipfile.ZipFile, path: object) -> tuple[Learner, Header]:
    about = json.loads(archive.read("model.json")) if "model.json" in archive.namelist() else {}
    if about.get("kind") != _KIND:
        raise DataError(path, None, _NO_MODEL)
    if about["format"] != FORMAT:
        raise DataError(
            path, None, f"it is in format {about['format']}, of a later moapy; this one reads format {FORMAT}"
        )
    try:
        learner, header = parse(about["learner"], Learner), about["header"]
    except TaskError as error:
        cause = f"its learner, {shorten(about['learner'])}, is unknown here: load its plugin (--plugin)"
        raise (DataError(path, None, cause) if error.choices else error) from None
    if any(isinstance(part, Trained) for part in learner.walk()):
        raise ValueError("it names another model")
    *inputs, target = (
        Attribute(**{**own, "labels": tuple(own["labels"])}) for own in (*header["inputs"], header["target"])
    )
    return learner, Header(header["name"], tuple(inputs), target, header["target_position"])
