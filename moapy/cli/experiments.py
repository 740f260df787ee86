"""The commands that run many tasks."""

import sys
import time
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from moapy.core.errors import MoapyError
from moapy.core.notices import compile_notices
from moapy.experiments.execution.conductor import Progress
from moapy.experiments.execution.results import Results, Reuse
from moapy.experiments.experiment import Experiment
from moapy.experiments.plan import Plan
from moapy.experiments.reports.markup import plain_text
from moapy.experiments.spec_file import read_spec
from moapy.experiments.store import default_store, opened_store
from moapy.experiments.studies.catalogue import study_named
from moapy.formats.text import encode
from moapy.options.kinds import path_of

_LOG_SECONDS = 30
_MOST_CAUSES = 10


def experiment_command(file: str, options: Namespace) -> int:
    path = path_of(file)
    spec = read_spec(path)
    spec = replace(spec, engine=options.engine or spec.engine)
    return _conduct(Experiment(spec, path.stem), options.out or path.with_name(f"{path.stem}-report"), options)


def study_command(name: str, options: Namespace) -> int:
    only = [word.strip() for word in (options.only or "").split(",") if word.strip()]
    study = study_named(name, options.data, quick=options.quick, only=only, seeds=options.seeds)
    return _conduct(study, options.out or Path(f"{name}-report"), options)


def _conduct(plan: Plan, folder: Path, options: Namespace) -> int:
    plan.prepare(folder)
    with opened_store(options.store or default_store()) as store:
        results = Results(store, Reuse.NONE if options.force else Reuse.ANY_CODE if options.stored else Reuse.SAME_CODE)
        (_look_up if options.stored else _carry_out)(plan, results, options)
        report = plan.report(results)
        plan.write(folder, report, results)
        if isinstance(plan, Experiment) and (problem := plan.measure_problem(results)):
            raise MoapyError(problem)
    *findings, what_was_run = report.main
    findings.insert(next((i for i, block in enumerate(findings) if not isinstance(block, str)), 0), what_was_run)
    sys.stdout.buffer.write(encode(f"{plain_text(findings)}\n"))
    sys.stdout.flush()
    _say(f"the report is {folder / 'report.md'}")
    if results.failures:
        raise MoapyError(f"{len(results.failures):,} of {len(results) + len(results.failures):,} runs failed")
    return 0


def _carry_out(plan: Plan, results: Results, options: Namespace) -> None:
    try:
        with closing(_Status(results)) as status:
            where = {"processes": options.jobs, "scheduler": options.scheduler}
            plan.carry_out(results, status.show, moa_jar=getattr(options, "moa_jar", None), **where)
    except KeyboardInterrupt:
        command = "the same command" + " without --force" * options.force
        _say(f"{len(results):,} results are stored; {command} carries on from them")
        raise


def _look_up(plan: Plan, results: Results, options: Namespace) -> None:
    plan.look_up(results, getattr(options, "moa_jar", None))
    if results.damaged:
        _say(f"for {len(results.damaged):,} of the runs the stored result is damaged, and is left out")
    if not len(results):
        raise MoapyError("none of these runs has a stored result")
    other = f", {len(results.of_other_code):,} of them made by other code" * bool(results.of_other_code)
    _say(f"{len(results):,} of {len({trial for _, trial in plan.runs}):,} runs have a stored result{other}")


def _say(message: str) -> None:
    print(f"moapy: {message}", file=sys.stderr)


class _Status:
    """A bar on a terminal, and elsewhere a line now and then. Each new cause of failure is said at once."""

    def __init__(self, results: Results) -> None:
        self._results, self._causes, self._failed = results, set[str](), 0
        self._bar: Any = None
        self._logged: float | None = None
        self._said_compiling = False
        compile_notices.append(self._say_compiling)

    def show(self, progress: Progress) -> None:
        if self._logged is None:
            self._logged = time.monotonic()
            self._say(
                f"{progress.total:,} run{'s' * (progress.total > 1)}"
                + f", {progress.stored_before:,} of them stored" * bool(progress.stored_before)
            )
            if outdated := len(self._results.of_other_code):
                self._say(f"for {outdated:,} of them the stored result was made by other code; --stored would show it")
            if damaged := len(self._results.damaged):
                self._say(f"for {damaged:,} of them the stored result is damaged, and is not used")
            if sys.stderr.isatty():
                self._bar = import_module("tqdm").tqdm(total=progress.total, bar_format="{bar:30} {desc}", leave=False)
        for trial, cause in self._results.failures.items() if progress.failed > self._failed else ():
            if cause not in self._causes and len(self._causes) < _MOST_CAUSES:
                self._causes.add(cause)
                self._say(f"a run failed: {cause}\n  {trial.task}")
        self._failed = progress.failed
        if self._bar is not None:
            self._bar.n = progress.done
            self._bar.set_description_str(str(progress))
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            self._say(str(progress))

    def close(self) -> None:
        compile_notices.remove(self._say_compiling)
        if self._bar is not None:
            self._bar.close()

    def _say_compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            self._say("compiling what these tasks need, which takes a while the first time")

    def _say(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        _say(message)
