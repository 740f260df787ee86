"""What experiments and studies share: a list of runs, and a report on them."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from moapy.bridge.jar import find_jar
from moapy.core.errors import MoapyError
from moapy.core.files import whole_file
from moapy.core.telling import telling_once
from moapy.experiments.execution.conductor import Conductor, Progress
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.processes import Processes
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.remarks import what_was_run
from moapy.experiments.reports.document import PICTURE_DPI, Figure, Report, Table
from moapy.experiments.reports.markup import latex, markdown
from moapy.experiments.store import MOA
from moapy.formats.text import encode

_MOST_CAUSES = 20
_MARK = ".moapy-report"
_REPORT_FILE = re.compile(
    r"report\.md|tables\.tex|results\.csv|(results|curves)\.parquet"
    r"|(curves|heat-map-\d|critical-difference|mrer|grid|overlap)\.(png|pdf)",
    re.IGNORECASE,
)


class Plan(ABC):
    runs: Sequence[tuple[Mapping[str, object], Trial]]
    """In the order to run them, each with the cells that say which one it is."""

    @abstractmethod
    def findings(self, results: Results) -> Report:
        """Some results may be missing."""

    def scored_runs(self, results: Results) -> Sequence[tuple[Mapping[str, object], Trial]]:
        """Return the runs, with a cell for any score that the report compares them by."""
        return self.runs

    def carry_out(
        self,
        results: Results,
        watch: Callable[[Progress], object],
        *,
        processes: int | None = None,
        scheduler: str | None = None,
        moa_jar: str | None = None,
    ) -> None:
        conductor = self.look_up(results, moa_jar)
        with closing(_cluster(scheduler) if scheduler else Processes(processes)) as executor, telling_once():
            conductor.run(executor, watch)

    def look_up(self, results: Results, moa_jar: str | None = None) -> Conductor:
        """Find the results that are stored, and return what can get the rest."""
        trials = [trial for _, trial in self.runs]
        return Conductor(trials, results, find_jar(moa_jar) if any(trial.engine == MOA for trial in trials) else None)

    def report(self, results: Results) -> Report:
        report, trials = self.findings(results), list(dict.fromkeys(trial for _, trial in self.runs))
        facts = what_was_run(trials, sum(trial in results for trial in trials))
        title, blocks = next(iter(report.sections.items()))
        first = [*blocks, facts + " They ran on MOA." * (trials[0].engine == MOA)]
        report = replace(report, sections={**report.sections, title: first}, main=[*report.main, facts])
        if not results.failures:
            return report
        examples = {cause: trial for trial, cause in reversed(results.failures.items())}
        counts = Counter(results.failures.values()).most_common(_MOST_CAUSES)
        rows = [(cause, str(examples[cause].task), f"{count:,}") for cause, count in counts]
        table = Table(
            "These runs failed, and are tried again at the next start.", ("cause", "first task", "runs"), rows, 2
        )
        return replace(report, sections={**report.sections, "Failures": [table]})

    def prepare(self, folder: Path) -> None:
        """Make the report's folder. It must be a report's already, or have none of the files of one."""
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / _MARK).exists():
            for path in folder.iterdir():
                if _REPORT_FILE.fullmatch(path.name):
                    raise MoapyError(f"the report would replace {path}, which is not from one: choose another folder")
            (folder / _MARK).touch()
        for path in {path for _, trial in self.runs for _, path in trial.task.files()}:
            if _REPORT_FILE.fullmatch(path.name) and path.resolve().parent == folder.resolve():
                raise MoapyError(f"{path} is both an input and a file of the report: choose another folder")

    def write(self, folder: Path, report: Report, results: Results) -> None:
        self.prepare(folder)
        import_module("moapy.experiments.reports.tidy").write_tables(folder, self.scored_runs(results), results)
        for block in (block for blocks in report.sections.values() for block in blocks if isinstance(block, Figure)):
            paths = (folder / f"{block.file_name}.{kind}" for kind in ("png", "pdf"))
            import_module("moapy.experiments.reports.figures").save_figure(block.chart, *paths, dpi=PICTURE_DPI)
        for name, text in {"tables.tex": latex(report), "report.md": markdown(report)}.items():
            with whole_file(folder / name) as file:
                file.write(encode(text))


def _cluster(address: str) -> Executor:
    try:
        return import_module("moapy.experiments.execution.cluster").Cluster(address)
    except ModuleNotFoundError:
        raise MoapyError("a cluster needs Dask: pip install 'dask[distributed]'") from None
