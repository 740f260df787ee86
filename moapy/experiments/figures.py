"""Learning curves as a figure for a paper. It needs no screen."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from moapy.core.arrays import Floats
from moapy.core.files import whole_file
from moapy.experiments.styles import DASHES, ON_LIGHT, count_text, style_of

# Text stays text: names are never read as formulas, and PDF and SVG keep them editable.
_SETTINGS: dict[Any, object] = {
    "text.parse_math": False,
    "font.size": 9,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "agg.path.chunksize": 10_000,
}


class Line(NamedTuple):
    name: str
    style: int
    x: Floats
    y: Floats


def save_figure(path: Path, panels: Mapping[str, Sequence[Line]], column: str, *, log: bool = False) -> None:
    """The format follows the ending of the path: .pdf, .svg or .png."""
    with matplotlib.rc_context(_SETTINGS):
        figure = Figure(figsize=(2.0 + 2.6 * len(panels), 3.0), dpi=300, layout="constrained")
        all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        handles: dict[str, Line2D] = {}
        for axes, (title, lines) in zip(all_axes, panels.items(), strict=True):
            for line in lines:
                colour, dashes = style_of(line.style)
                (handles[line.name],) = axes.plot(
                    line.x,
                    line.y,
                    color=ON_LIGHT[colour],
                    lw=1.0,
                    ls=(0, DASHES[dashes]),
                    marker="o" * (len(line.x) == 1),
                )
            axes.set(title=title, xlabel="instances", yscale="log" if log else "linear")
            axes.xaxis.set(
                major_locator=MaxNLocator(5), major_formatter=FuncFormatter(lambda value, _: count_text(value))
            )
            if log:
                axes.yaxis.set(major_formatter=FuncFormatter(_plain), minor_formatter=FuncFormatter(_some_minor))
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(color="0.9", linewidth=0.6)
        all_axes[0].set_ylabel(column)
        columns = max(1, min(4, int(figure.get_figwidth() * 14) // (max(map(len, handles)) + 8)))
        figure.legend(list(handles.values()), list(handles), loc="outside lower center", ncols=columns, frameon=False)
        figure.set_figheight(figure.get_figheight() + 0.2 * -(-len(handles) // columns))
        with whole_file(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower(), bbox_inches="tight")


def _plain(value: float, position: int) -> str:
    return f"{value:g}"


def _some_minor(value: float, position: int) -> str:
    return f"{value:g}" if f"{value:e}"[0] in "2357" else ""
