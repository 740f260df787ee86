"""The `moapy` command. Each subcommand imports what it needs when it runs, to start quickly."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from moapy import __version__
from moapy.core.errors import USER_ERRORS, explain
from moapy.options.errors import TaskError

_INTERRUPTED = 130
_COMMANDS = {
    "run": ("running", "TASK", "Run a MOA task string, and print its result."),
    "verify": ("running", "TASK", "Run a task on moapy and on MOA, and compare the results."),
    "check": ("catalogue", "TASK", "Parse a task, and print its canonical string."),
    "list": ("catalogue", "[WORD]", "List the components, or those whose name or role has this word."),
    "help": ("catalogue", "[NAME]", "Show a component's options."),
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
        if name == "run":
            command.add_argument("--engine", choices=("moapy", "moa"), default="moapy", help="what runs the task")
            command.add_argument("--show-model", action="store_true", help="print the learned model after the curve")
        if name in ("run", "verify"):
            command.add_argument("--threads", type=int, metavar="N", help="default: one for each core")
            command.add_argument("--moa-jar", metavar="FILE", help="default: $MOA_JAR, or capymoa's")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # moapy needs no BLAS, whose threads slow NumPy's import
    parser = _parser()
    options, words = parser.parse_known_args(arguments)
    if options.command is None or (options.command == "help" and not words):
        parser.print_help()
        return 0 if options.command else 2
    module, wanted, _ = _COMMANDS[options.command]
    if words == ["-h"]:
        parser.parse_args([options.command, "--help"])
    if (words and words[0].startswith("--")) or (wanted == "TASK" and not words):
        parser.error(f"{options.command} has no option {words[0]}" if words else f"{options.command} needs a task")
    try:
        text = sys.stdin.read() if words == ["-"] else " ".join(words)
        status: int = getattr(import_module(f"moapy.cli.{module}"), f"{options.command}_command")(text, options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
        return 1
    except USER_ERRORS as error:
        pointer = error.pointer() if isinstance(error, TaskError) else ""
        print(*filter(None, [pointer, f"moapy: {explain(error)}"]), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("moapy: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status
