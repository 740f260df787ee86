"""The names of the runs on show."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from moapy.experiments.naming import names_of, numbered_apart
from moapy.experiments.store import CURVE_FILE, MOA, Record
from moapy.tasks.task import Task


def names_for(runs: Sequence[tuple[Record, Task | None]]) -> list[str]:
    derived = iter(names_of([task for _, task in runs if task], "learner"))
    names = [next(derived) if task else _from_text(record) for record, task in runs]
    return numbered_apart(
        record.name or name + " on MOA" * (record.engine == MOA) for (record, _), name in zip(runs, names, strict=True)
    )


def _from_text(record: Record) -> str:
    if record.engine == CURVE_FILE:
        return PurePath(record.task).name
    learner = re.search(r"\s-l\s+\(?(?:\w+\.)*(\w+)", record.task)
    return learner[1] if learner else record.task.partition(" ")[0]
