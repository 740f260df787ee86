"""Long products of probabilities, kept as `factor * exp(exponent)` so that they neither underflow nor overflow."""

import math

from moapy.core.compiled import kernel

FACTORS_AT_ONCE = 16


@kernel
def rebalanced(factor: float, exponent: float) -> tuple[float, float]:
    """Return the same product, with room in its factor for FACTORS_AT_ONCE more."""
    if 0.0 < factor < 1e-30 or factor > 1e30:
        return 1.0, exponent + math.log(factor)
    return factor, exponent
