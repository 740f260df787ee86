"""A model file that was altered, and has sound checksums, is refused or does no harm.

NUMBA_BOUNDSCHECK=1 makes any read outside an array fail here. MOAPY_ALTERATIONS sets how many are tried on each file.
"""

import io
import json
import os
import random
import zipfile

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import DataError
from moapy.core.state_archive import read_state, write_state
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from moapy.learners.model_file import load_model, read_archive, write_archive
from tests.laws.rows import carried_on
from tests.laws.states import every_sample

ALTERATIONS = int(os.environ.get("MOAPY_ALTERATIONS", "40"))


def places(holder, kind=""):
    """Yield each field, item and column as its holder and key, after its kind, which all items of a list share."""
    if isinstance(holder, np.ndarray):
        keys = holder.dtype.names or ()
    else:
        keys = holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ()
    for key in keys:
        own = f"{kind}.{'*' if isinstance(key, int) else key}"
        yield own, holder, key
        yield from places(holder[key], own)


def may_index(value):
    return isinstance(value, np.ndarray | list) or type(value) in (int, bool)


def other_number(number, chance):
    if isinstance(number, bool):
        return not number
    near = [number - 1, number + 1, number * 2, -1, 0, 1, 2, 3, -2, 1000, 2**31 - 1, -(2**31), 2**62]
    return chance.choice([*near, *[0.5, np.nan, np.inf, -np.inf] * isinstance(number, float)])


def alter_cells(array, chance):
    """Give a cell another number, that of another cell, or an index; the last two make cycles and shared nodes."""
    cells = list(np.ndindex(array.shape))
    in_use = [cell for cell in cells if array[cell]] or cells
    cell, other = (chance.choice(chance.choice([cells, in_use])) for _ in range(2))
    number = chance.choice([other_number(array[cell].item(), chance), array[other], cell[0], other[0]])
    array[cell if chance.random() < 0.8 else ...] = np.array(number).astype(array.dtype)


def resized(items, chance):
    length = chance.choice([0, 1, len(items) // 2, max(len(items) - 1, 0), len(items) + 1, 2 * len(items)])
    if isinstance(items, list):
        return (items * 2)[:length]
    shape = list(items.shape)
    shape[chance.randrange(len(shape))] = length
    return np.resize(items, shape) if items.size else np.zeros(shape, items.dtype)


def alter(holder, key, chance):
    value, draw = holder[key], chance.random()
    is_column, is_array = isinstance(holder, np.ndarray), isinstance(value, np.ndarray)
    if is_array and value.size and not value.dtype.names and (is_column or draw < 0.6):
        alter_cells(value, chance)
    elif is_column:
        pass
    elif draw > 0.95 or isinstance(value, dict | str):
        holder[key] = chance.choice([None, "text", {}, [], 1.5, 2**70, np.zeros(3, np.int16), np.zeros((1, 1, 1))])
    else:
        holder[key] = resized(value, chance) if isinstance(value, np.ndarray | list) else other_number(value, chance)


def file_of(learned):
    write_archive(file := io.BytesIO(), learned)
    return file.getvalue()


def writable(value):
    if isinstance(value, dict):
        return {name: writable(field) for name, field in value.items()}
    if isinstance(value, list):
        return [writable(item) for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def altered_files(content, chance):
    """Go round the kinds of field, and try those that may be indices, counts or shapes four times as often."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        about, state = archive.read("model.json"), read_state(archive)
    weights = {kind: 4 if may_index(holder[key]) else 1 for kind, holder, key in places(state)}
    for kind in chance.choices(list(weights), list(weights.values()), k=ALTERATIONS):
        altered = writable(state)
        with np.errstate(all="ignore"):
            alter(*chance.choice([place[1:] for place in places(altered) if place[0] == kind]), chance)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("model.json", about)
            write_state(archive, altered)
        yield kind, file.getvalue()


def unless_refused(content):
    try:
        return read_archive(io.BytesIO(content), "altered.moa")
    except DataError as error:
        cause = error.cause
    assert "damaged" in cause or "a later moapy" in cause
    return None


def assert_refused_or_harmless(content):
    if not (loaded := unless_refused(content)):
        return
    with np.errstate(all="ignore"):
        str(loaded)
        carried_on(loaded)
        str(loaded)
    read_archive(io.BytesIO(file_of(loaded)), "after more rows")  # what the checks ask must stay true


@every_sample
def test_altered_state_is_refused_or_harmless(sample):
    for kind, content in altered_files(file_of(load_model(sample)), random.Random(sample.stem)):
        print(kind, flush=True)  # names the field if the process dies
        assert_refused_or_harmless(content)


@every_sample
def test_with_an_altered_header_the_state_is_refused_or_fits_the_new_rows(sample):
    with zipfile.ZipFile(sample) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    about = json.loads(members["model.json"])
    (*inputs, colour, last), target = about["header"]["inputs"], about["header"]["target"]
    more, numeric = {"labels": [*colour["labels"], *"uvwxyz"]}, {"kind": "numeric", "labels": []}
    for change in (
        {"inputs": []},
        {"inputs": [*inputs, colour]},
        {"inputs": [*inputs, last, colour]},
        {"inputs": [*inputs, colour | more, last]},
        {"inputs": [*inputs, colour | numeric, last]},
        {"inputs": [*inputs, colour | {"kind": "other"}, last]},
        {"target": target | numeric},
        {"target": target | more | {"kind": "nominal"}},
        {"target": target | {"labels": ["only"], "kind": "nominal"}},
    ):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in (
                members | {"model.json": json.dumps(about | {"header": about["header"] | change})}
            ).items():
                archive.writestr(name, content)
        if loaded := unless_refused(file.getvalue()):
            last_labels = np.tile(np.maximum(loaded.header.label_counts() - 1.0, 0.0), (300, 1))
            block = Block(last_labels, np.arange(300.0) % loaded.header.vote_count, np.ones(300))
            loaded.learner.driver_of(loaded.model, loaded.header, Workers(1)).run(
                block, NO_STOPS, test=True, train=True
            )
            read_archive(io.BytesIO(file_of(loaded)), "after more rows")
