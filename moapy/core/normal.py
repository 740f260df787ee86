"""The normal distribution, by the rational approximations in Moshier's Cephes library.

MOA uses the same ones, and their last bit decides whether a new leaf tries to split after 200 rows or after 201.
"""

import math

from moapy.core.compiled import kernel
from moapy.core.lanes import Lanes, splat, where

_ROOT_HALF = math.sqrt(0.5)
_CENTRE = (
    (9.60497373987051638749e0, 9.00260197203842689217e1, 2.23200534594684319226e3, 7.00332514112805075473e3,
     5.55923013010394962768e4),
    (1.0, 3.35617141647503099647e1, 5.21357949780152679795e2, 4.59432382970980127987e3, 2.26290000613890934246e4,
     4.92673942608635921086e4),
)  # fmt: skip
_TAIL = (
    (2.46196981473530512524e-10, 5.64189564831068821977e-1, 7.46321056442269912687e0, 4.86371970985681366614e1,
     1.96520832956077098242e2, 5.26445194995477358631e2, 9.34528527171957607540e2, 1.02755188689515710272e3,
     5.57535335369399327526e2),
    (1.0, 1.32281951154744992508e1, 8.67072140885989742329e1, 3.54937778887819891062e2, 9.75708501743205489753e2,
     1.82390916687909736289e3, 2.24633760818710981792e3, 1.65666309194161350182e3, 5.57535340817727675546e2),
)  # fmt: skip


@kernel
def bell_exponents(z: Lanes) -> Lanes:
    x = _scaled(z)
    return x * x * -1.0


@kernel
def normal_below(z: Lanes, bells: Lanes) -> Lanes:
    """Return the chance that a standard normal variable is below z.

    `bells` are the exponentials of `bell_exponents(z)`, which the caller takes as exactly as it needs.
    """
    x = _scaled(z)
    central = x < 1.0
    numerator = where(central, x * _polynomial(_CENTRE[0], x * x), bells * _polynomial(_TAIL[0], x))
    ratio = numerator / where(central, _polynomial(_CENTRE[1], x * x), _polynomial(_TAIL[1], x))
    tail = where(central, splat(1.0) - ratio, ratio) * 0.5
    near_middle = ratio * where(z < 0.0, -0.5, 0.5) + 0.5
    return where(x < _ROOT_HALF, near_middle, where(z > 0.0, splat(1.0) - tail, tail))


@kernel
def _scaled(z: Lanes) -> Lanes:
    x = z * where(z < 0.0, -_ROOT_HALF, _ROOT_HALF)
    return where(x > 30.0, 30.0, x)


@kernel
def _polynomial(coefficients: tuple[float, ...], x: Lanes) -> Lanes:
    result = splat(coefficients[0])
    for coefficient in coefficients[1:]:
        result = result * x + coefficient
    return result
