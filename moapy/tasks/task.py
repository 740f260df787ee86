"""What every task is."""

from contextlib import closing
from pathlib import Path

from moapy.core.errors import MoapyError, explain
from moapy.core.files import whole_file
from moapy.core.telling import telling_once
from moapy.core.workers import Workers, limited_to
from moapy.evaluation.curve import Curve
from moapy.evaluation.listing import Listing
from moapy.formats.text import encode
from moapy.options.component import Component
from moapy.options.kinds import File, Flag, Int, path_of
from moapy.options.parser import parse
from moapy.options.plugin_code import declaring_modules, plugin_code
from moapy.tasks.file_checks import NamedFile, check_outputs
from moapy.tasks.monitor import Monitor
from moapy.tasks.room import require_room

Result = Curve | str


class Unsaved(MoapyError):
    """The run has ended, but its result file could not be written. `result` is what it would have held."""

    def __init__(self, cause: str, result: Result = "") -> None:
        super().__init__(cause)
        self.result = result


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
        require_room(self)
        monitor = monitor or Monitor()
        with closing(Workers(threads)) as workers, limited_to(workers.threads), telling_once():
            result = self.ready(monitor, threads).perform(monitor, workers)
        if self.result_file and not monitor.should_stop():  # a part must not take the place of a whole result
            try:
                self.save(result, path_of(self.result_file))
            except BrokenPipeError:
                raise
            except OSError as error:
                raise Unsaved(explain(error), result) from error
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

    def whole_outputs(self) -> list[str]:
        """Return the files that it writes whole or not at all."""
        return [self.result_file] if self.result_file else []

    def check_files(self) -> None:
        """Refuse at the start what would fail at the end, or overwrite the task's own data or code."""
        files = self.files()
        if outputs := [NamedFile(path, f"-{option.letter}") for option, path in files if option.output]:
            inputs = [NamedFile(path, f"-{option.letter}") for option, path in files if not option.output]
            code = plugin_code(declaring_modules(self)).modules.values()
            check_outputs(outputs, [*inputs, *(NamedFile(path, role="a plugin") for path in code)])


def printed(result: Result) -> bytes:
    return result.csv() if isinstance(result, Curve) and not isinstance(result, Listing) else encode(f"{result}\n")


def parse_task(text: str) -> Task:
    """Return the task that the text holds, however it was pasted."""
    return parse(text, Task)
