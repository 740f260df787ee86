"""The commands that run nothing, and so never load the compiler."""

import shutil
import sys
import textwrap
from argparse import Namespace

from moapy.core.errors import MoapyError
from moapy.formats.text import encode
from moapy.options.component import Component
from moapy.options.registry import components, find_all
from moapy.streams.samples import samples
from moapy.tasks.task import parse_task

_PLURALS = {"split criterion": "split criteria"}
_FIRST_ROLES = ("task", "classifier", "stream", "classification evaluator")


def check_command(text: str, options: Namespace) -> int:
    sys.stdout.buffer.write(encode(f"{parse_task(text)}\n"))
    return 0


def list_command(word: str, options: Namespace) -> int:
    groups: dict[str, list[tuple[str, str]]] = {role: [] for role in _FIRST_ROLES}
    for component in components(Component):
        groups.setdefault(component.role, []).append((component.short_name(), component.summary()))
    groups["sample file"] = [(name, str(path)) for name, path in samples().items()]
    sections = []
    for role, entries in groups.items():
        if found := [entry for entry in entries if word.lower() in f"{role}s {entry[0]}".lower()]:
            sections.append(f"{_PLURALS.get(role, role + 's').capitalize()}\n{_table(found)}")
    if not sections:
        raise MoapyError(f"no component has '{word}' in its name or role")
    print(*sections, sep="\n\n")
    return 0


def help_command(name: str, options: Namespace) -> int:
    print(*map(_help, find_all(name, Component)), sep="\n\n\n")
    return 0


def _help(component: type[Component]) -> str:
    paragraphs = component.description().split("\n\n") + [f"See {component.reference}."] * bool(component.reference)
    rows = [(f"-{option.letter} {option.name}", option.explained()) for option in component.options]
    return "\n\n".join(
        [
            f"{component.short_name()} ({component.role})",
            *(textwrap.fill(paragraph, _width()) for paragraph in paragraphs),
            _table(rows) if rows else "It has no options.",
        ]
    )


def _table(rows: list[tuple[str, str]]) -> str:
    indent = min(max(len(name) for name, _ in rows), 32) + 4
    lines = []
    for name, text in rows:
        wrapped = textwrap.wrap(text, max(_width() - indent, 30), break_long_words=False, break_on_hyphens=False)
        first = f"  {name:<{indent - 2}}" if len(name) <= indent - 4 else f"  {name}\n{' ' * indent}"
        lines.append(first + f"\n{' ' * indent}".join(wrapped))
    return "\n".join(lines)


def _width() -> int:
    return min(shutil.get_terminal_size((120, 24)).columns, 120)
