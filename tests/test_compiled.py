import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from moapy.core.arrays import remove_at, with_room
from moapy.core.compiled import Compiled, allocates, bytes_held, clone, exchange, restore


class Log(Compiled):
    def __init__(self):
        self.values, self.count = np.empty(0), 0

    def add(self, value):
        self.reserve()
        self.values[self.count] = value
        self.count += 1

    @allocates
    def reserve(self):
        self.values = with_room(self.values, self.count + 1)

    def careless(self):
        self.values = with_room(self.values, 100)


class Logs(Compiled):
    def __init__(self, parts):
        self.parts = parts

    def add(self, value):
        for part in self.parts:
            part.add(value)

    def size(self):
        return bytes_held(self)


def test_objects_nest_grow_and_share_their_state_with_python():
    inner = Log()
    nested = Logs([Logs([inner, Log()]), Logs([Log()])])
    for value in range(100):
        nested.add(float(value))
    assert inner.values[: inner.count].tolist() == list(range(100))
    assert nested.parts[1].parts[0].count == 100
    assert nested.size() == 3 * (inner.values.nbytes + 8)


class Pool(Compiled):
    def __init__(self):
        self.groups = [Logs([Log()])]

    @allocates
    def rotate(self, value):
        """Append a copy of the last group, with one more value, and keep three."""
        if len(self.groups) == 3:
            remove_at(self.groups, 0)
        self.groups.append(clone(self.groups[-1]))
        self.groups[-1].add(value)


def test_clones_share_nothing_and_lists_can_grow_and_shrink():
    pool = Pool()
    for value in range(200):
        pool.rotate(float(value))
    logs = [group.parts[0] for group in pool.groups]
    assert [log.values[: log.count].tolist() for log in logs] == [list(range(count)) for count in (198, 199, 200)]


class Relay(Compiled):
    def __init__(self):
        self.blank, self.running, self.finished = (Logs([Log()]) for _ in range(3))

    def add(self, value):
        self.running.add(value)
        if self.running.parts[0].count == 3:
            exchange(self.running, self.finished)
            restore(self.running, self.blank)


def test_objects_are_swapped_and_restored_in_place():
    relay = Relay()
    held = [relay.blank, relay.running, relay.finished]
    for value in range(101):
        relay.add(float(value))
    logs = [group.parts[0] for group in held]
    assert [log.values[: log.count].tolist() for log in logs] == [[], [99, 100], [96, 97, 98]]


def test_allocating_without_saying_so_does_not_compile():
    with pytest.raises(Exception, match="@allocates"):
        Log().careless()


def test_python_cannot_assign_a_field():
    with pytest.raises(AttributeError, match="only a method"):
        Log().count = 3


PROGRAM = """
from moapy.core.compiled import kernel
from moapy.core.notices import compile_notices
from moapy.extra import factor

@kernel
def scaled(x):
    return x * factor()

compile_notices.append(lambda: print("compiling", end=" "))
print(scaled(2))
"""


def test_the_cache_is_used_until_an_imported_file_changes_or_it_is_damaged():
    Path("program.py").write_text(PROGRAM)
    starter = "import moapy; moapy.__path__.append('.'); import program"

    def output(factor):
        Path("extra.py").write_text(
            f"from moapy.core.compiled import kernel\n@kernel\ndef factor():\n    return {factor}\n"
        )
        environment = {**os.environ, "MOAPY_CACHE": "cache"}
        return subprocess.check_output([sys.executable, "-B", "-c", starter], env=environment, text=True).strip()

    assert [output(3), output(3), output(5)] == ["compiling 6", "6", "compiling 10"]
    for entry in Path("cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-20])
    assert [output(5), output(5)] == ["compiling 10", "10"]
