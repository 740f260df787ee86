"""Charts as figures for a paper."""

import math
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from moapy.core.files import whole_file
from moapy.experiments.reports.document import Chart, HeatMaps, Line, Lines, RankDiagram, decimals_for, number_text
from moapy.experiments.styles import DASHES, ON_DARK, ON_LIGHT, count_text, style_of

# Text stays text: names are never read as formulas, and PDF and SVG keep them editable.
_SETTINGS: dict[Any, object] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9.5,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "agg.path.chunksize": 10_000,
}
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
_ON_DARK: dict[Any, object] = {**dict.fromkeys(_INKED, "#E6E8EB"), "savefig.transparent": True}
_PANELS_ACROSS = 3
_MOST_LABELLED_CELLS = 150


def save_figure(chart: Chart, *paths: Path, dark: bool = False, dpi: float = 300) -> None:
    """The format follows the ending of each path: .pdf, .svg or .png."""
    with matplotlib.rc_context({**_SETTINGS, **(_ON_DARK if dark else {})}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout|Data has no positive")
        figure = Figure(dpi=dpi, layout="constrained")
        match chart:
            case Lines():
                _draw_lines(figure, chart, ON_DARK if dark else ON_LIGHT)
            case HeatMaps():
                _draw_heat_maps(figure, chart)
            case RankDiagram():
                _draw_ranks(figure, chart)
        for path in paths:
            with whole_file(path) as file:
                figure.savefig(file, format=path.suffix[1:].lower(), bbox_inches="tight")


def _panels(figure: Figure, titles: Sequence[str], width: float, height: float, **sharing: bool) -> list[Any]:
    across = 2 if len(titles) == 4 else min(len(titles), _PANELS_ACROSS)
    down = math.ceil(len(titles) / across)
    figure.set_size_inches(2.0 + width * across, 0.6 + height * down)
    all_axes = list(figure.subplots(down, across, squeeze=False, **sharing).flat)  # type: ignore[call-overload]
    for axes, title in zip(all_axes, titles, strict=False):
        axes.set_title(textwrap.fill(title, 40))
    for spare in all_axes[len(titles) :]:
        spare.remove()
    return all_axes[: len(titles)]


def _draw_lines(figure: Figure, chart: Lines, colours: Sequence[str]) -> None:
    all_axes, handles = _panels(figure, list(chart.panels), 2.6, 2.4, sharey=chart.same_scale), {}
    marks: dict[str, Any] = {}
    for axes, lines in zip(all_axes, chart.panels.values(), strict=True):
        for line in lines:
            handles[line.name] = _draw_line(axes, line, colours, marked=bool(chart.ticks) or len(line.x) == 1)
        marks |= _mark_drifts(axes, lines, colours)
        axes.set(xlabel=chart.x_label, yscale="log" if chart.log else "linear")
        if chart.ticks:
            axes.set_xticks(range(len(chart.ticks)), chart.ticks)
        else:
            axes.xaxis.set(major_locator=MaxNLocator(5), major_formatter=FuncFormatter(lambda x, _: count_text(x)))
        if chart.log:
            axes.yaxis.set(major_formatter=FuncFormatter(_plain), minor_formatter=FuncFormatter(_some_minor))
        else:
            axes.ticklabel_format(axis="y", useOffset=False)
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel(textwrap.fill(chart.y_label, 34))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.5", alpha=0.2, linewidth=0.6)
    handles |= marks
    columns = max(1, min(4, int(figure.get_figwidth() * 14) // (max(map(len, handles)) + 8)))
    figure.legend(list(handles.values()), list(handles), loc="outside lower center", ncols=columns, frameon=False)
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(handles) / columns))


def _draw_line(axes: Any, line: Line, colours: Sequence[str], *, marked: bool) -> Any:
    colour, dashes = colours[style_of(line.style)[0]], DASHES[style_of(line.style)[1]]
    if line.spread is not None and len(line.x) == 1:
        axes.errorbar(line.x, line.y, line.spread, color=colour, lw=1.0, capsize=3)
    elif line.spread is not None:
        axes.fill_between(line.x, line.y - line.spread, line.y + line.spread, color=colour, alpha=0.18, lw=0)
    return axes.plot(line.x, line.y, color=colour, lw=1.0, ls=(0, dashes), marker="o" * marked, ms=3)[0]


def _mark_drifts(axes: Any, lines: Sequence[Line], colours: Sequence[str]) -> dict[str, Any]:
    """Return the legend's entries for the marks."""
    entries, limits = {}, axes.get_xlim()
    for centre, width in {drift for line in lines for drift in line.drifts}:
        axes.axvspan(centre - width / 2, centre + width / 2, color="0.5", alpha=0.15, lw=0)
        entries["true drift"] = axes.axvline(centre, color="0.5", lw=0.8, ls=":")
    marked = [(line.style, line.detections) for line in lines if line.detections is not None and len(line.detections)]
    for lane, (style, rows) in enumerate(marked):
        look = {"marker": "^", "ms": 4, "mew": 0, "ls": ""}
        heights, colour = np.full(len(rows), 0.018 + 0.03 * lane), colours[style_of(style)[0]]
        axes.plot(rows, heights, color=colour, transform=axes.get_xaxis_transform(), **look)
        entries["detected change"] = axes.plot([], [], color="0.5", **look)[0]
    axes.set_xlim(limits)
    return entries


def _plain(value: float, position: int) -> str:
    return f"{value:g}"


def _some_minor(value: float, position: int) -> str:
    return f"{value:g}" if f"{value:e}"[0] in "2357" else ""


def _draw_heat_maps(figure: Figure, chart: HeatMaps) -> None:
    """Each panel has a scale of its own, and its numbers in the cells."""
    labelled = len(chart.x_ticks) * len(chart.y_ticks) <= _MOST_LABELLED_CELLS
    width, height = np.clip([0.48 * len(chart.x_ticks), 0.26 * len(chart.y_ticks) + 0.9], [2.4, 1.9], 6.0)
    colours = matplotlib.colormaps["RdBu" if chart.signed else "viridis_r" if chart.lower_is_better else "viridis"]
    for axes, values in zip(_panels(figure, list(chart.panels), width, height), chart.panels.values(), strict=True):
        finite = np.ma.masked_invalid(values)
        image = axes.imshow(finite, cmap=colours, norm=CenteredNorm() if chart.signed else Normalize(), aspect="auto")
        slanted = (
            {"rotation": 30, "ha": "right"} if max(map(len, chart.x_ticks)) * len(chart.x_ticks) > 12 * width else {}
        )
        axes.set_xticks(range(len(chart.x_ticks)), chart.x_ticks, fontsize=8, **slanted)
        axes.set_yticks(range(len(chart.y_ticks)), chart.y_ticks, fontsize=8)
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        if not labelled:
            figure.colorbar(image)
            continue
        decimals = 1 if chart.signed else decimals_for(np.abs(finite.filled(0.0)).max())
        for (row, column), value in np.ndenumerate(values):
            if math.isfinite(value):
                ink = "black" if np.dot(image.to_rgba(value)[:3], (0.3, 0.6, 0.1)) > 0.5 else "white"
                axes.text(column, row, number_text(value, decimals), ha="center", va="center", color=ink, fontsize=7.5)


def _draw_ranks(figure: Figure, chart: RankDiagram) -> None:
    """The axis is at height 0. Below it come the bars, and then the names, the better half on the left."""
    ranked = sorted(chart.mean_ranks.items(), key=lambda item: item[1])
    ranks, count, half = [rank for _, rank in ranked], len(ranked), math.ceil(len(ranked) / 2)
    bars = _groups(ranks, chart.critical_difference)
    depth, ink = 0.5 * len(bars) + half + 1, matplotlib.rcParams["text.color"]
    figure.set_layout_engine("none")
    figure.set_size_inches(4.0, 0.2 * (depth + 3))
    axes = figure.add_axes((0, 0, 1, 1), ylim=(depth, -3), xlim=(1, max(count, 1 + chart.critical_difference)))
    axes.set_axis_off()

    def stroke(x: Sequence[float], y: Sequence[float], width: float = 0.8, colour: str = ink) -> None:
        axes.plot(x, y, color=colour, lw=width, clip_on=False, solid_capstyle="projecting")

    stroke([1, count], [0, 0])
    for tick in range(1, count + 1, math.ceil(count / 15)):
        stroke([tick, tick], [0, -0.25])
        axes.text(tick, -0.4, str(tick), ha="center", va="bottom")
    end = 1 + chart.critical_difference
    stroke([1, 1, 1, end, end, end], [-2.15, -1.85, -2, -2, -1.85, -2.15])
    axes.text((1 + end) / 2, -2.2, f"CD = {chart.critical_difference:.2f}", ha="center", va="bottom")
    for place, (name, rank) in enumerate(ranked):
        left = place < half
        edge = 1 - 0.05 * count if left else 1.05 * count
        level = 0.5 * len(bars) + 1.2 + (place if left else count - 1 - place)
        stroke([rank, rank, edge], [0, level, level])
        label = f"{name} ({rank:.2f}) " if left else f" ({rank:.2f}) {name}"
        axes.text(edge, level, label, ha="right" if left else "left", va="center")
    for number, (low, high) in enumerate(bars, 1):
        stroke([low, high], [0.5 * number] * 2, 3, ON_LIGHT[1])


def _groups(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """Return the longest spans of these rising ranks that are within the difference."""
    firsts: dict[int, int] = {}
    for first, rank in enumerate(ranks):
        firsts.setdefault(max(i for i, other in enumerate(ranks) if other - rank < difference), first)
    return [(ranks[first], ranks[last]) for last, first in firsts.items() if last > first]
