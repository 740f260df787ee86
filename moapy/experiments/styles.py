"""How curves look, in the app and in figures. The colours stay apart for colour-blind readers (Okabe and Ito)."""

ON_LIGHT = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222")
ON_DARK = ("#56B4E9", "#F08A3C", "#2FC79B", "#DE9CC2", "#F0E442", "#3B82C4", "#EEEEEE")
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1, 1.5), (5, 1.5, 1, 1.5))


def style_of(number: int) -> tuple[int, int]:
    """Return the index of a colour and of a dash pattern."""
    return number % len(ON_LIGHT), number // len(ON_LIGHT) % len(DASHES)


def count_text(count: float, digits: int = 6) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(count) >= size * 0.9995:
            return f"{count / size:.{digits}g}{letter}"
    return f"{count:.{digits}g}"


def duration_text(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
