"""Running a task on a real MOA."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from moapy.bridge.inputs import readable_by_moa
from moapy.core.errors import MoapyError
from moapy.formats.text import decode
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.pasted import task_text
from moapy.tasks.task import Task, parse_task

_STACK_TRACE = re.compile(r"^\s+at \S+\(.*\)\s*$", re.MULTILINE)
_EXCEPTION = re.compile(r"^(?:Caused by: |Exception in thread \S+ )?([\w.$]+(?:Exception|Error)\b.*)", re.MULTILINE)

Watch = Callable[["subprocess.Popen[bytes]"], object]
"""Gets MOA's process, and returns when that has ended or should be ended."""


class MoaFailure(MoapyError):
    """MOA could not be started, or failed."""


class NoJar(MoaFailure):
    pass


def find_jar(jar: str | None = None) -> Path:
    """Use the given jar, the one in MOA_JAR, or capymoa's."""
    if not (jar := jar or os.environ.get("MOA_JAR") or _capymoa_jar()):
        raise NoJar("no MOA jar was found: give --moa-jar FILE, set MOA_JAR, or install capymoa")
    if not path_of(jar).is_file():
        raise NoJar(f"the MOA jar {jar} does not exist")
    return path_of(jar).resolve()


@dataclass(frozen=True)
class Moa:
    java: str
    jar: Path

    @classmethod
    def find(cls, jar: str | None = None) -> Self:
        path, home = find_jar(jar), os.environ.get("JAVA_HOME")
        if not (java := (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")):
            raise MoaFailure("MOA needs Java, and there is no java on PATH or in JAVA_HOME")
        return cls(java, path)

    def command(self, task: str) -> list[str]:
        """Without -S, MOA looks only once a second whether the task has ended."""
        libraries = [str(self.jar.parent / "*")] if self.jar.parent.name == "lib" else []  # as in MOA's releases
        class_path = os.pathsep.join([str(self.jar), *libraries])
        return [self.java, "-Djava.awt.headless=true", "-cp", class_path, "moa.DoTask", task.strip(), "-S"]

    def run_text(self, pasted: str, watch: Watch = subprocess.Popen.wait) -> str:
        """Run any task, also one with classes that moapy lacks, and return what MOA prints."""
        try:
            task = parse_task(pasted)
        except TaskError as refusal:
            return self._output(task_text(pasted).text, watch, refusal)
        return self.run(task, watch)

    def run(self, task: Task, watch: Watch = subprocess.Popen.wait) -> str:
        task.check_files()
        with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
            return self._output(f"{readable_by_moa(task, Path(folder))}{' -R' * task.no_result}", watch)

    def _output(self, task: str, watch: Watch, refusal: TaskError | None = None) -> str:
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            with subprocess.Popen(self.command(task), stdin=subprocess.DEVNULL, stdout=out, stderr=err) as process:
                try:
                    watch(process)
                    status = process.poll()
                finally:
                    process.kill()
            out.seek(0)
            err.seek(0)
            output, log = decode(out.read()), decode(err.read())
        if status or _STACK_TRACE.search(log):  # MOA exits with 0 after a stack trace
            cause = (_EXCEPTION.findall(log) or log.strip().splitlines() or [f"exit status {status}"])[-1].strip()
            if "MetaMainTask" in cause:
                cause = "it cannot parse the task, and does not say why"
                cause += f". To moapy, {refusal}" if type(refusal) is TaskError else ""
            raise MoaFailure(f"MOA failed: {cause}")
        return output


def _capymoa_jar() -> str | None:
    spec = find_spec("capymoa")  # importing it would start a JVM
    return str(Path(spec.origin).parent / "jar" / "moa.jar") if spec and spec.origin else None
