"""A report as plain text, Markdown and LaTeX, in each of which names stay text."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

from moapy.experiments.reports.document import Block, Figure, Report, Table

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"±": r"$\pm$", "×": r"$\times$", "χ": r"$\chi$", "²": r"$^2$", "–": "--"},
}


def spreadsheet_text(cell: str) -> str:
    """Keep a spreadsheet from taking it for a formula."""
    return f"'{cell}" if re.match(r"\s*[-=+@]|[\t\r]", cell) else cell


def plain_text(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(textwrap.fill(_one_line(block), 100, break_long_words=False, break_on_hyphens=False))
        elif isinstance(block, Table):
            rows = _cells(block, _one_line, lambda cell: cell)
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            aligned = [
                [
                    cell.ljust(widths[i]) if i < block.text_columns else cell.rjust(widths[i])
                    for i, cell in enumerate(row)
                ]
                for row in (rows[0], ["-" * width for width in widths], *rows[1:])
            ]
            parts += plain_text([block.caption]), "\n".join("  ".join(row).rstrip() for row in aligned)
    return "\n\n".join(parts)


def markdown(report: Report) -> str:
    parts = [f"# {_markdown(report.title)}"]
    for title, blocks in report.sections.items():
        parts.append(f"## {_markdown(title)}")
        for block in blocks:
            parts.append(_markdown(block if isinstance(block, str) else block.caption))
            if isinstance(block, Figure):
                parts.append(f"![{_markdown(title)}]({block.file_name}.png)")
            elif isinstance(block, Table):
                headings, *rows = _cells(block, _markdown, lambda cell: f"**{cell}**")
                rule = ["---" if i < block.text_columns else "--:" for i in range(len(headings))]
                parts.append("\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows)))
    return "\n\n".join(parts) + "\n"


def latex(report: Report) -> str:
    tables = (block for blocks in report.sections.values() for block in blocks if isinstance(block, Table))
    return (
        "\n\n".join([r"% Needs \usepackage{booktabs}.", *("\n".join(_latex_lines(table)) for table in tables)]) + "\n"
    )


def _latex_lines(table: Table) -> Iterator[str]:
    headings, *rows = (" & ".join(row) + r" \\" for row in _cells(table, _latex, lambda cell: rf"\textbf{{{cell}}}"))
    columns = "l" * table.text_columns + "r" * (len(table.headings) - table.text_columns)
    yield from (r"\begin{table}", r"\centering", rf"\caption{{{_latex(table.caption)}}}")
    yield from (rf"\begin{{tabular}}{{{columns}}}", r"\toprule", headings, r"\midrule", *rows, r"\bottomrule")
    yield from (r"\end{tabular}", r"\end{table}")


def _cells(table: Table, escaped: Callable[[str], str], marked: Callable[[str], str]) -> list[list[str]]:
    rows = [list(map(escaped, row)) for row in (table.headings, *table.rows)]
    for row, column in table.best:
        rows[row + 1][column] = marked(rows[row + 1][column])
    return rows


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _markdown(text: str) -> str:
    """An underscore inside a word marks nothing, and is common in names."""
    return re.sub(r"[\\`*\[\]|<>&#$~]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=\s)", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    return _one_line(text).replace("--", "-\0-").translate(str.maketrans({**_LATEX, "\0": "{}"}))
