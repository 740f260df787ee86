"""The `moapy` command. Each subcommand imports what it needs when it runs, to start quickly."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from moapy.core.collector import collect_seldom
from moapy.core.errors import USER_ERRORS, explain
from moapy.core.termination import Terminated, cleaning_up_on_termination
from moapy.core.version import __version__
from moapy.options.errors import TaskError
from moapy.options.kinds import path_of
from moapy.options.pasted import MAX_TASK_LENGTH

_INTERRUPTED = 130
_MOST_COUNTED = 1000
_NEEDED = {"TASK": "a task", "SPEC.toml": "a spec file", "NAME": "a name: perceptron or semi-supervised"}
_COMMANDS = {
    "run": ("running", "TASK", "Run a MOA task string, and print its result."),
    "verify": ("running", "TASK", "Run a task on moapy and on MOA, and compare the results."),
    "check": ("catalogue", "TASK", "Parse a task, and print its canonical string."),
    "list": ("catalogue", "[WORD]", "List the components, or those whose name or role has this word."),
    "help": ("catalogue", "[NAME]", "Show a component's options."),
    "experiment": ("experiments", "SPEC.toml", "Run a grid of tasks, and write a report that compares them."),
    "study": ("experiments", "NAME", "Reproduce a paper: perceptron or semi-supervised."),
    "gui": ("gui", "[TASK or FILE]", "Open the desktop app."),
}
_EXAMPLE = 'example:\n  moapy run "EvaluatePrequential -l trees.HoeffdingTree -i 1000000"'


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="moapy",
        description="Learning on data streams, with MOA's task strings, files and numbers.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"moapy {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (_, words, summary) in _COMMANDS.items():
        # Only long options, so that the words of an unquoted task pass through.
        usage = f"moapy {name} [options] {words}"
        note = "A task of - is read from standard input." if words == "TASK" else None
        command = commands.add_parser(
            name, help=summary, description=summary, usage=usage, epilog=note, add_help=False, allow_abbrev=False
        )
        command.add_argument("--help", action="help", help="show this help")
        command.add_argument(
            "--plugin",
            type=path_of,
            action="append",
            default=[],
            metavar="FILE",
            help="a Python file of your own learners",
        )
        if name == "run":
            command.add_argument("--engine", choices=("moapy", "moa"), default="moapy", help="what runs the task")
            command.add_argument("--show-model", action="store_true", help="print the learned model after the curve")
        if name in ("run", "verify"):
            command.add_argument("--threads", type=int, metavar="N", help="default: one for each core")
        if name in ("run", "verify", "experiment"):
            command.add_argument("--moa-jar", metavar="FILE", help="default: $MOA_JAR, or that of capymoa 0.12.0")
        if name in ("experiment", "study"):
            _add_experiment_options(command, name)
    return parser


def _add_experiment_options(command: argparse.ArgumentParser, name: str) -> None:
    if name == "study":
        command.add_argument("--data", type=path_of, metavar="DIR", help="has the data sets; default: two generated")
        command.add_argument("--quick", action="store_true", help="a part of the grid, on fewer rows")
        command.add_argument("--only", metavar="NAMES", help="just these data sets, with commas between")
        command.add_argument("--seeds", type=_count, metavar="N", help="default: 10; 6 if quick, 4 on a wide set")
    else:
        command.add_argument("--engine", choices=("moapy", "moa"), help="default: the spec's")
    command.add_argument("--out", type=path_of, metavar="DIR", help="where the report goes; default: NAME-report")
    command.add_argument(
        "--store", type=path_of, metavar="FILE", help="where results are kept; default: with the app's"
    )
    stored = command.add_mutually_exclusive_group()
    stored.add_argument("--force", action="store_true", help="run everything again, whatever is stored")
    stored.add_argument("--stored", action="store_true", help="run nothing; report what is stored, even by older code")
    where = command.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=_count, metavar="N", help="runs at once; default: one for each core")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MOST_COUNTED):
        raise argparse.ArgumentTypeError(f"takes a whole number from 1 to {_MOST_COUNTED}")
    return int(text)


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # moapy needs no BLAS, whose threads slow NumPy's import
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows takes few characters
    parser = _parser()
    options, words = parser.parse_known_args(arguments)
    if options.command is None or (options.command == "help" and not words):
        parser.print_help()
        return 0 if options.command else 2
    module, wanted, _ = _COMMANDS[options.command]
    if words == ["-h"]:
        parser.parse_args([options.command, "--help"])
    if unknown := [word for word in (words if module == "experiments" else words[:1]) if word.startswith("--")]:
        parser.error(f"{options.command} has no option {unknown[0]}")
    if wanted in _NEEDED and not words:
        parser.error(f"{options.command} needs {_NEEDED[wanted]}")
    with cleaning_up_on_termination():
        return _carry_out(module, words, options)


def _carry_out(module: str, words: list[str], options: argparse.Namespace) -> int:
    try:
        if options.plugin:
            import_module("moapy.options.plugins").add_plugins(options.plugin)
        text = sys.stdin.read(MAX_TASK_LENGTH + 1) if words == ["-"] else " ".join(words)
        status: int = getattr(import_module(f"moapy.cli.{module}"), f"{options.command}_command")(text, options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
        return 1
    except USER_ERRORS as error:
        pointer = error.pointer() if isinstance(error, TaskError) else ""
        print(*filter(None, [pointer, f"moapy: {explain(error)}"]), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt as interruption:
        print(f"moapy: {'terminated' if isinstance(interruption, Terminated) else 'interrupted'}", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        if not (failure := import_module("moapy.options.plugins").failure_in_a_plugin(error)):
            raise
        print(f"moapy: {failure}", file=sys.stderr)
        return 1
    return status
