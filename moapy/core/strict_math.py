"""A logarithm with the same bits on every machine."""

from moapy.core.bits import bits_of, from_bits
from moapy.core.compiled import kernel

LN2_HIGH, LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_ODD = (6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01)
_EVEN = (3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01)


@kernel
def strict_log(x: float) -> float:
    """Return the logarithm of a positive, normal float as Java's StrictMath rounds it (fdlibm's method).

    It has no branches, so a loop over it vectorises.
    """
    bits = bits_of(x)
    fraction = (bits >> 32) & 0xFFFFF
    halved = (fraction + 0x95F64) >> 20  # 1 where the mantissa is above sqrt(2)
    k = float((bits >> 52) - 1023 + halved)
    f = from_bits((bits & 0xFFFFFFFFFFFFF) | ((1023 - halved) << 52)) - 1.0
    s = f / (2.0 + f)
    z = s * s
    w = z * z
    series = z * (_ODD[0] + w * (_ODD[1] + w * (_ODD[2] + w * _ODD[3]))) + w * (
        _EVEN[0] + w * (_EVEN[1] + w * _EVEN[2])
    )
    half_square = 0.5 * f * f
    near_one = f * f * (0.5 - 0.33333333333333333 * f) - k * LN2_LOW
    far = half_square - (s * (half_square + series) + k * LN2_LOW)
    between = s * (f - series) - k * LN2_LOW
    correction = far if (fraction >= 0x6147A) & (fraction <= 0x6B851) else between
    correction = near_one if ((fraction + 2) & 0xFFFFF) < 3 else correction
    return k * LN2_HIGH - (correction - f)
