"""What every task is."""

from contextlib import closing
from itertools import combinations, product
from pathlib import Path

from moapy.core.errors import MoapyError
from moapy.core.files import whole_file
from moapy.core.workers import Workers, limited_to
from moapy.evaluation.curve import Curve
from moapy.evaluation.listing import Listing
from moapy.formats.text import encode
from moapy.options.component import Component
from moapy.options.kinds import File, Flag, Int, path_of
from moapy.options.parser import parse
from moapy.options.plugins import source_files
from moapy.tasks.monitor import Monitor

Result = Curve | str


class Task(Component, role="task", package="moa.tasks"):
    family = ""
    """The kind of learning that the task is about, if any."""

    result_file = File(
        "taskResultFile", "O", "Also write the result here: a curve as CSV.", extension="csv", output=True
    )
    # These three belong to moa.DoTask, which takes them among the task's own.
    no_status = Flag("suppressStatusOutput", "S", "Show no progress.").hidden(canonical=False)
    no_result = Flag("suppressResultOutput", "R", "Do not print the result.").hidden(canonical=False)
    status_period = Int(
        "statusUpdateFrequency", "F", 100, "Milliseconds between updates of the progress bar.", 0
    ).hidden(canonical=False)

    def perform(self, monitor: Monitor, workers: Workers) -> Result:
        raise NotImplementedError

    def run(self, monitor: Monitor | None = None, threads: int | None = None) -> Result:
        """Run on so many threads, by default one for each core. Their number never changes the result."""
        self.check_files()
        monitor = monitor or Monitor()
        with closing(Workers(threads)) as workers, limited_to(workers.threads):
            result = self.ready(monitor, threads).perform(monitor, workers)
        if self.result_file:
            self.save(result, path_of(self.result_file))
        return result

    def ready(self, monitor: Monitor, threads: int | None) -> "Task":
        """Return the task to perform, once anything that it starts from has been made."""
        return self

    def save(self, result: Result, path: Path) -> None:
        with whole_file(path) as file:
            file.write(printed(result))

    def files(self) -> list[tuple[File, Path]]:
        """Return every file that the task names, with the option that names it."""
        return [
            (option, path_of(component.values[option.keyword]))
            for component in self.walk()
            for option in component.options
            if isinstance(option, File) and component.values[option.keyword]
        ]

    def check_files(self) -> None:
        """Refuse at the start what would fail at the end, or overwrite the task's own data."""
        files = self.files()
        for option, path in files:
            if option.output and not path.parent.is_dir():
                raise MoapyError(f"cannot write {path}: the folder {path.parent} does not exist")
            if option.output and path.is_dir():
                raise MoapyError(f"cannot write {path}: it is a folder")
        for (option, path), source in product(files, source_files(self)):
            if option.output and _same_file(path, source):
                raise MoapyError(f"{path} is both a plugin and an output of the task (-{option.letter})")
        for (first, path), (second, other) in combinations(files, 2):
            if (first.output or second.output) and _same_file(path, other):
                uses = "two outputs" if first.output and second.output else "both an input and an output"
                raise MoapyError(f"{path} is {uses} of the task (-{first.letter} and -{second.letter})")


def _same_file(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.is_file() and path.samefile(other)
    return path.resolve() == other.resolve()


def printed(result: Result) -> bytes:
    return result.csv() if isinstance(result, Curve) and not isinstance(result, Listing) else encode(f"{result}\n")


def parse_task(text: str) -> Task:
    """Return the task that the text holds, however it was pasted."""
    return parse(text, Task)
