"""A curve in a notebook."""

import base64
import html
import tempfile
from pathlib import Path

from moapy.evaluation.classification import ACCURACY
from moapy.evaluation.curve import Curve
from moapy.experiments.drifts import detections
from moapy.experiments.reports.document import Line, Lines, number_text
from moapy.experiments.reports.figures import save_figure
from moapy.tasks.monitor import CURVE

_FIRST_CHOICES = (ACCURACY, "mean absolute error", "AUC", "prediction error (average)")


def curve_html(curve: Curve) -> str:
    """A picture of its main column, and its last row."""
    last = zip(curve.names, curve.values[-1:].ravel().tolist(), strict=False)
    cells = ((html.escape(name), number_text(value, 0 if value.is_integer() else None)) for name, value in last)
    rows = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in cells)
    summary = f"<summary>The last of {len(curve):,} rows</summary>"
    table = f"<details{' open' * (len(curve) == 1)}>{summary}<table>{rows}</table></details>"
    column = next(
        (name for wanted in _FIRST_CHOICES for name in curve.names if name.removeprefix("[avg] ") == wanted), ""
    )
    if not column or len(curve) < 2:
        return table
    line = Line(column, 0, curve.values[:, 0], curve[column], detections=detections(curve, CURVE))
    with tempfile.TemporaryDirectory() as folder:
        save_figure(Lines({"": [line]}, column), path := Path(folder, "curve.png"), dpi=200)
        picture = base64.b64encode(path.read_bytes()).decode()
    return f'<img width="520" alt="{html.escape(column)}" src="data:image/png;base64,{picture}">{table}'
