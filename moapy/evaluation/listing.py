"""Measurements that MOA prints one to a line."""

from moapy.evaluation.curve import Curve, csv_rows


class Listing(Curve):
    """A curve of one row. Printed, its numbers are rounded as MOA's are."""

    def __str__(self) -> str:
        last = self.values[-1:]
        cells = zip(
            self.names, last.ravel(), csv_rows(last).decode().strip().replace("?", "NaN").split(","), strict=False
        )
        return "\n".join(f"{name} = {_rounded(value) if value > 0.001 else exact}" for name, value, exact in cells)


def _rounded(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")
