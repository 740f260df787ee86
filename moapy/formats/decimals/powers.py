"""The leading 128 bits of each power of ten, rounded down."""

import numpy as np

LOWEST, HIGHEST = -348, 347


def _leading_bits(exponent: int) -> int:
    scaled = (10**exponent << 128) if exponent >= 0 else (1 << 1300) // 10**-exponent
    return scaled >> (scaled.bit_length() - 128)


POWERS = np.array([divmod(_leading_bits(exponent), 2**64) for exponent in range(LOWEST, HIGHEST + 1)], np.uint64)
