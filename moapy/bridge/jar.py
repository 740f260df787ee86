"""Running a task on a real MOA."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from moapy.bridge.inputs import with_readable_streams, with_readable_streams_in
from moapy.bridge.named_files import check_files_in, drafting_outputs
from moapy.core.errors import MoapyError
from moapy.formats.text import decode
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.pasted import java_memory_options, task_text
from moapy.tasks.task import Task, parse_task

_STACK_TRACE = re.compile(r"^\s+at \S+\(.*\)\s*$", re.MULTILINE)
_EXCEPTION = re.compile(r"^(?:Caused by: |Exception in thread \S+ )?([\w.$]+(?:Exception|Error)\b.*)", re.MULTILINE)
_CAPYMOA = "pip install --no-deps capymoa==0.12.0"
_REFERENCE_SHA256 = "9efac1f6bb5743626eaf43ecd818d2a0788e6b98276f432e2155e7137af17446"
# MOA prints some numbers in the locale's notation, and reads files in its encoding, which may merge labels.
_PROPERTIES = (
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    *(f"-Duser.{part}{use}=" for part in ("language", "country", "script", "variant") for use in ("", ".format")),
    "-Duser.region=",
)

Watch = Callable[["subprocess.Popen[bytes]"], object]
"""Gets MOA's process, and returns when that has ended or should be ended."""


class MoaFailure(MoapyError):
    """MOA could not be started, or failed."""


class NoJar(MoaFailure):
    pass


class _Stopped(Exception):
    pass


def find_jar(jar: str | None = None) -> Path:
    """Use the given jar, the one in MOA_JAR, or capymoa's."""
    if not (jar := jar or os.environ.get("MOA_JAR") or _capymoa_jar()):
        raise NoJar(f"no MOA jar was found: give --moa-jar FILE, set MOA_JAR, or get one with: {_CAPYMOA}")
    if not path_of(jar).is_file():
        raise NoJar(f"the MOA jar {jar} does not exist")
    return path_of(jar).resolve()


@dataclass(frozen=True)
class Moa:
    java: str
    jar: Path
    memory_options: tuple[str, ...] = ()

    @classmethod
    def find(cls, jar: str | None = None) -> Self:
        path, home = find_jar(jar), os.environ.get("JAVA_HOME")
        if not (java := (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")):
            raise MoaFailure("MOA needs Java, and there is no java on PATH or in JAVA_HOME")
        return cls(java, path)

    def as_pasted_in(self, pasted: str) -> Self:
        """Return this MOA with as much memory as a pasted Java command gives it."""
        return replace(self, memory_options=(*self.memory_options, *java_memory_options(pasted)))

    def command(self, task: str) -> list[str]:
        """Without -S, MOA looks only once a second whether the task has ended."""
        libraries = [str(self.jar.parent / "*")] if self.jar.parent.name == "lib" else []  # as in MOA's releases
        class_path = os.pathsep.join([str(self.jar), *libraries])
        return [self.java, *_PROPERTIES, *self.memory_options, "-cp", class_path, "moa.DoTask", task.strip(), "-S"]

    def run_text(self, pasted: str, watch: Watch = subprocess.Popen.wait) -> str:
        """Run any task, also one with classes that moapy lacks, and return what MOA prints."""
        moa = self.as_pasted_in(pasted)
        try:
            task = parse_task(pasted)
        except TaskError as refusal:
            text = task_text(pasted).text
            check_files_in(text, self.jar)
            with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
                return moa._output(with_readable_streams_in(text, Path(folder)), watch, refusal)
        return moa.run(task, watch)

    def run(self, task: Task, watch: Watch = subprocess.Popen.wait) -> str:
        for part in task.walk():
            for option in (each for each in part.changed_options() if not each.in_moa):
                raise MoaFailure(f"MOA's {part.short_name()} has no option -{option.letter} ({option.name})")
        task.check_files()
        check_files_in(str(task), self.jar)  # the text of a learner that only MOA has may name more
        with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
            return self._output(f"{with_readable_streams(task, Path(folder))}{' -R' * task.no_result}", watch)

    def _output(self, task: str, watch: Watch, refusal: TaskError | None = None) -> str:
        """Return nothing if `watch` stops it."""
        with suppress(_Stopped), drafting_outputs(task) as drafts:
            status, output, log = self._call(drafts.task, watch)
            if status or _STACK_TRACE.search(log):  # MOA exits with 0 after a stack trace
                raise MoaFailure(f"MOA failed: {drafts.with_real_names(self._cause(status, log, refusal))}")
            return "" if drafts.takes_standard_output else drafts.with_real_names(output)
        return ""

    def _call(self, task: str, watch: Watch) -> tuple[int, str, str]:
        overriding = os.environ.get("_JAVA_OPTIONS")  # Java reads it after its command line
        environment = {**os.environ, "_JAVA_OPTIONS": " ".join([overriding, *_PROPERTIES])} if overriding else None
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            command = self.command(task)
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment) as java:
                try:
                    watch(java)
                    status = java.poll()
                finally:
                    java.kill()
            if status is None:
                raise _Stopped
            out.seek(0)
            err.seek(0)
            output, log = decode(out.read()), decode(err.read())
        return status, output, output + log if status else log  # Java says on standard output why it cannot start

    def _cause(self, status: int, log: str, refusal: TaskError | None) -> str:
        lines = [line for line in log.strip().splitlines() if not line.startswith("Picked up ")]
        cause = (_EXCEPTION.findall(log) or [" ".join(lines[-3:]) or f"exit status {status}"])[-1].strip()
        if "OutOfMemoryError" in cause:
            return f"{cause}. To give it more memory, begin the task with: java -Xmx8g moa.DoTask"
        if "MetaMainTask" not in cause:
            return cause
        cause = "it cannot parse the task, and does not say why"
        if type(refusal) is TaskError:
            return f"{cause}. To moapy, {refusal}"
        if _is_the_reference(self.jar):
            return cause
        return f"{cause}. Some jars cannot load all of MOA's classes; for one that can: {_CAPYMOA}"


def _is_the_reference(jar: Path) -> bool:
    with suppress(OSError), jar.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _REFERENCE_SHA256
    return False


def _capymoa_jar() -> str | None:
    spec = find_spec("capymoa")  # importing it would start a JVM
    return str(Path(spec.origin).parent / "jar" / "moa.jar") if spec and spec.origin else None
