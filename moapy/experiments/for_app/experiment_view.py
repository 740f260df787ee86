"""An experiment or a study for the app, which gets its report as plain lists and pictures."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from moapy.experiments.execution.conductor import Progress
from moapy.experiments.execution.results import Results
from moapy.experiments.experiment import Experiment
from moapy.experiments.plan import Plan
from moapy.experiments.reports.document import PICTURE_DPI, Block, Figure, Table
from moapy.experiments.spec_file import parse_spec
from moapy.experiments.store import opened_store
from moapy.experiments.studies.catalogue import study_named

_SHARE_FOR_TABLES = 0.03
_MOST_ROWS = 1000


class _Stopped(Exception):
    pass


def experiment_view(
    abandoned: Callable[[], bool],
    tell: Callable[[object], None],
    subject: dict[str, Any],
    store: str,
    moa_jar: str,
    pictures: str,
    dark: bool,
    run: bool,
    out: str = "",
) -> dict[str, Any]:
    """Unless `run`, it shows only the results that are stored."""
    plan = _plan(**subject)
    experiment = plan if isinstance(plan, Experiment) else None
    next_table = 0.0

    def watch(progress: Progress) -> None:
        nonlocal next_table
        if abandoned():
            raise _Stopped
        news: dict[str, object] = {"done": progress.done, "total": progress.total, "text": str(progress)}
        if (began := time.monotonic()) >= next_table:
            blocks = [experiment.comparison(results).table()] if experiment else ["The report comes at the end."]
            news["sections"] = _plain({"Table": blocks}, Path(pictures), dark)
            next_table = began + max((time.monotonic() - began) / _SHARE_FOR_TABLES, 1.0)
        tell(news)

    with opened_store(Path(store)) as opened:
        results = Results(opened)
        with suppress(_Stopped):
            plan.carry_out(results, watch, moa_jar=moa_jar) if run else plan.look_up(results, moa_jar)
        report, total = plan.report(results), len({trial for _, trial in plan.runs})
        if out:
            plan.write(Path(out), report, results)
        failure = next((f"a run failed: {cause}" for cause in results.failures.values()), "")
        return {
            "sections": _plain(report.sections, Path(pictures), dark) if not out and (run or len(results)) else {},
            "text": f"{len(results):,} of {total:,} runs have a result" if run or len(results) else "",
            "measures": experiment.measures(results) if experiment else [],
            "measure": experiment.measure(results) if experiment else "",
            "problem": failure or (experiment.measure_problem(results) if experiment else ""),
        }


def _plan(spec: str = "", study: str = "", data: str = "", quick: bool = False) -> Plan:
    return (
        Experiment(parse_spec(spec, Path.cwd()))
        if spec
        else study_named(study, Path(data) if data else None, quick=quick)
    )


def _plain(sections: Mapping[str, Sequence[Block]], pictures: Path, dark: bool) -> dict[str, list[dict[str, Any]]]:
    def plain(block: Block) -> dict[str, Any]:
        if isinstance(block, Table):
            cut = f" The first {_MOST_ROWS:,} rows are shown." * (len(block.rows) > _MOST_ROWS)
            return {**vars(block), "text": block.caption + cut, "rows": block.rows[:_MOST_ROWS]}
        if isinstance(block, Figure):
            path = pictures / f"{os.urandom(8).hex()}.png"
            import_module("moapy.experiments.reports.figures").save_figure(
                block.chart, path, dark=dark, dpi=PICTURE_DPI
            )
            return {"text": block.caption, "picture": str(path)}
        return {"text": block}

    return {title: list(map(plain, blocks)) for title, blocks in sections.items()}
