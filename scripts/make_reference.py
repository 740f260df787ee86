"""Write docs/components.md and moapy/components.pyi from the components' declarations, and docs/differences.md."""

from itertools import groupby
from pathlib import Path

from moapy.bridge.differences import differences
from moapy.components import by_name
from moapy.options.kinds import Part

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Made by scripts/make_reference.py from the components' declarations."
ABOUT = """\
The same task and seed give the same rows, columns and values as MOA, time and memory aside, except where MOA has a
fault. That is a figure that is false by its own name, a learner that sees the answer or loses what it has learned, an
option that does nothing, or a prediction that explodes or falls to chance on ordinary data. moapy repairs those, with
no option to bring them back; `--engine moa` runs MOA itself. A repair acts only where the fault does harm, so that
ordinary curves stay equal. This page is the whole list, and `moapy verify` names the entries that may explain a task's.

Where MOA only picks among draws, orders or ties, or departs from a paper in a way that still works, moapy does the
same, because published results rest on that. A [component's help](components.md) says so if it could matter.

Two splits whose merits are equal on paper are told apart by rounding, and now and then moapy takes the other one. The
curves then stay close, but are not equal. The same goes for votes that overflow in MOA inside a nested ensemble, or in
an ensemble of `HoeffdingAdaptiveTree`."""


def escaped(text):
    return " ".join(text.split()).replace("|", "\\|")


def reference():
    roles = {}
    for name, component in by_name().items():
        roles.setdefault(component.role, []).append((name, component))
    lines = [
        "# Components",
        "",
        f"<!-- {NOTICE} -->",
        "",
        "`moapy help NAME` prints the same. Options are given by letter or name in a task, and by keyword in Python.",
    ]
    for role in sorted(roles, key=lambda role: (role != "task", -len(roles[role]), role)):
        lines += ["", f"## {role.capitalize()}"]
        for name, component in roles[role]:
            see = f" See {component.reference}." * bool(component.reference)
            lines += [
                "",
                f"### {component.short_name()}",
                "",
                f"`moapy.{name}`. {escaped(component.description())}{see}",
            ]
            if options := [option for option in component.options if option.canonical]:
                lines += ["", "| option | keyword | meaning |", "|---|---|---|"]
                lines += [f"| `-{o.letter}` {o.name} | `{o.keyword}` | {escaped(o.explained())} |" for o in options]
    return "\n".join(lines) + "\n"


def stub():
    modules, classes = set(), []

    def qualified(kind):
        modules.add(kind.__module__)
        return f"{kind.__module__}.{kind.__name__}"

    def parameter(option):
        hint = f"{qualified(option.role)} | str" if isinstance(option, Part) else option.hint
        return (
            f"{option.keyword}: {hint} = {option.default!r}"
            if type(option.default) in (bool, int, float, str)
            else f"{option.keyword}: {hint} = ..."
        )

    for name, component in by_name().items():
        parameters = ["self", *(["*"] if component.options else []), *map(parameter, component.options)]
        head = f"class {name}({qualified(component)}):\n    {component.summary()!r}"
        classes.append(f"{head}\n    def __init__({', '.join(parameters)}) -> None: ...")
    imports = [
        "from collections.abc import Sequence",
        "from os import PathLike",
        "from typing import Any",
        *(f"import {module}" for module in sorted(modules)),
    ]
    return (
        "\n".join(
            [f"# {NOTICE}", *imports, f"__all__ = {list(by_name())}", "def by_name() -> dict[str, Any]: ...", *classes]
        )
        + "\n"
    )


def differences_page():
    lines = [
        "# Differences from MOA",
        "",
        "<!-- Made by scripts/make_reference.py from differences.toml. -->",
        "",
        ABOUT,
    ]
    for subject, entries in groupby(differences(), lambda difference: difference.subject):
        lines += ["", f"## {subject}", "", "| MOA | moapy |", "|---|---|"]
        lines += [f"| {escaped(entry.moa)} | {escaped(entry.moapy)} |" for entry in entries]
    return "\n".join(lines) + "\n"


PAGES = {"docs/components.md": reference, "docs/differences.md": differences_page, "moapy/components.pyi": stub}

if __name__ == "__main__":
    for path, make in PAGES.items():
        (ROOT / path).write_text(make(), encoding="utf-8")
