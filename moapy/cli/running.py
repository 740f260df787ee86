"""The commands that run tasks."""

import re
import sys
import textwrap
from argparse import Namespace
from contextlib import closing

from moapy.bridge.differences import differences
from moapy.bridge.jar import Moa
from moapy.bridge.verify import verify
from moapy.cli.status import Status
from moapy.core.errors import MoapyError
from moapy.core.files import STANDARD_OUTPUT, descriptor_named
from moapy.core.memory import promising_no_more_than_there_is
from moapy.core.telling import telling_once
from moapy.evaluation.curve import Curve
from moapy.formats.text import encode
from moapy.options.kinds import path_of
from moapy.tasks.running import Interrupted, run
from moapy.tasks.task import Result, Task, Unsaved, parse_task, printed

_WIDTH = 100


def run_command(text: str, options: Namespace) -> int:
    if options.engine == "moa":
        if options.show_model:
            raise MoapyError("--show-model needs --engine moapy; on MOA, the task LearnModel prints a model")
        sys.stdout.buffer.write(encode(Moa.find(options.moa_jar).run_text(text)))
        return 0
    task = parse_task(text)
    try:
        with promising_no_more_than_there_is(), closing(Status(task)) as status:
            result = run(task, threads=options.threads, monitor=status)
    except Interrupted as interruption:
        _show(task, interruption.result, options)
        if task.result_file:
            print(f"moapy: {task.result_file} was not written, since the run is not complete", file=sys.stderr)
        raise
    except Unsaved as failure:
        _show(task, failure.result, options)
        raise
    if not any(descriptor_named(path_of(file)) == STANDARD_OUTPUT for file in task.whole_outputs()):
        _show(task, result, options)
    return 0


def _show(task: Task, result: Result, options: Namespace) -> None:
    parts = [] if task.no_result else [printed(result)]
    if options.show_model and isinstance(result, Curve):
        parts.append(encode(f"{result.model}\n"))
    sys.stdout.buffer.write(b"\n".join(parts))
    sys.stdout.flush()


def verify_command(text: str, options: Namespace) -> int:
    task, moa = parse_task(text), Moa.find(options.moa_jar).as_pasted_in(text)
    with closing(Status(task)) as status, telling_once():
        found = verify(task, moa, threads=options.threads, monitor=status)
    print(f"{found.comparison.verdict}: {found.comparison.detail}")
    if found.moapy_seconds:
        ratio = found.moa_seconds / found.moapy_seconds
        print(f"moapy took {found.moapy_seconds:.3g} s and MOA {found.moa_seconds:.3g} s: {ratio:.1f}x")
    if found.comparison.verdict != "equal":
        _name_the_repairs(task)
    return 1 if found.comparison.verdict == "different" else 0


def _name_the_repairs(task: Task) -> None:
    repairs = [each for each in differences() if each.may_explain(task)]
    print(
        "\nThese repairs of MOA's faults may explain it:"
        if repairs
        else "\nNo repair of MOA's faults concerns this task."
    )
    for repair in repairs:
        text = re.sub(r"`|\[|\]\([^)]*\)", "", f"In MOA: {repair.moa} In moapy: {repair.moapy}")
        print(textwrap.fill(text, _WIDTH, initial_indent="- ", subsequent_indent="  "))
