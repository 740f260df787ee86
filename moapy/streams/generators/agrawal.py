import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import kernel
from moapy.core.header import Attribute, numbered
from moapy.options.kinds import Float
from moapy.streams.generators.generator import RowMaker
from moapy.streams.generators.two_classes import TwoClassGenerator, TwoClassRows, function_option

_SALARY, _COMMISSION, _AGE, _EDUCATION, _CAR, _ZIPCODE, _HOUSE_VALUE, _HOUSE_YEARS, _LOAN = range(9)
# Each table has a row for the young, the middle-aged and the old. A band is given by its lower end, and where a row
# has two, the second is for applicants who pass the function's first test.
_EDUCATIONS = np.array([[0.0, 1.0], [1.0, 3.0], [2.0, 4.0]])
_PAY_BANDS = np.array([50e3, 75e3, 25e3])
_PAY_BANDS_BY_EDUCATION = np.array([[50e3, 25e3], [75e3, 50e3], [25e3, 50e3]])
_LOAN_BANDS_BY_PAY = np.array([[200e3, 100e3], [300e3, 200e3], [100e3, 300e3]])
_PAY_BAND, _LOAN_BAND = 50e3, 200e3


class AgrawalGenerator(TwoClassGenerator, name="generators.AgrawalGenerator"):
    """Applicants for a loan, with nine inputs, put into two groups by one of ten rules.

    As in MOA, a house value is capped at 135,000 after labelling, unless -p is 0. Only function 10 depends on it.
    """

    reference = "Agrawal, Imielinski and Swami, Database mining: a performance perspective, IEEE TKDE 1993"

    function = function_option(10)
    perturbation = Float(
        "peturbFraction", "p", 0.05, "Share of its range by which a number may move after labelling.", 0.0, 1.0
    )

    def attributes(self) -> list[Attribute]:
        return [
            *map(Attribute, ("salary", "commission", "age")),
            Attribute("elevel", "nominal", tuple(f"level{level}" for level in range(5))),
            Attribute("car", "nominal", numbered("car", 20)),
            Attribute("zipcode", "nominal", numbered("zipcode", 9)),
            *map(Attribute, ("hvalue", "hyears", "loan")),
            Attribute("class", "nominal", ("groupA", "groupB")),
        ]

    def build(self) -> RowMaker:
        return AgrawalRows(self)


@kernel
def _within(value: float, low: float, width: float) -> bool:
    return (low <= value) & (value <= low + width)


@kernel
def _in_group_a(function: int, x: Floats) -> bool:
    age_group, salary, education = np.uint64((x[_AGE] >= 40.0) + (x[_AGE] >= 60.0)), x[_SALARY], x[_EDUCATION]
    if function == 1:
        return age_group != 1
    if function in (2, 5):
        paid = _within(salary, _PAY_BANDS[age_group], _PAY_BAND)
        return paid if function == 2 else _within(x[_LOAN], _LOAN_BANDS_BY_PAY[age_group, int(paid)], _LOAN_BAND)
    if function in (3, 4):
        fits = (_EDUCATIONS[age_group, 0] <= education) & (education <= _EDUCATIONS[age_group, 1])
        return fits if function == 3 else _within(salary, _PAY_BANDS_BY_EDUCATION[age_group, int(fits)], _PAY_BAND)
    if function == 6:
        return _within(salary + x[_COMMISSION], _PAY_BANDS[age_group], _PAY_BAND)
    income = 2.0 * (salary + x[_COMMISSION]) / 3.0
    if function == 7:
        return income - x[_LOAN] / 5.0 > 20e3
    income -= 5000.0 * education
    if function == 8:
        return income > 20e3
    if function == 9:
        return income - x[_LOAN] / 5.0 > 10e3
    equity = x[_HOUSE_VALUE] * max(x[_HOUSE_YEARS] - 20.0, 0.0) / 10.0
    return income + equity / 5.0 > 10e3


class AgrawalRows(TwoClassRows):
    def __init__(self, options: AgrawalGenerator) -> None:
        super().__init__(options)
        self.perturbation = options.perturbation

    def draw(self, x: Floats) -> bool:
        random = self.random
        x[_SALARY] = 20e3 + 130e3 * random.next_double()
        on_commission = x[_SALARY] < 75e3
        x[_COMMISSION] = (10e3 + 65e3 * self.double_if(on_commission)) * on_commission
        x[_AGE], x[_EDUCATION] = 20 + random.next_int(61), random.next_int(5)
        x[_CAR], x[_ZIPCODE] = random.next_int(20), random.next_int(9)
        x[_HOUSE_VALUE] = (9.0 - x[_ZIPCODE]) * 100e3 * (0.5 + random.next_double())
        x[_HOUSE_YEARS], x[_LOAN] = 1 + random.next_int(30), random.next_double() * 500e3
        return not _in_group_a(self.function, x)

    def finish(self, x: Floats, second_class: bool) -> bool:
        if self.perturbation > 0.0:
            on_commission = x[_COMMISSION] > 0.0
            x[_SALARY] = self.moved(x[_SALARY], 130e3, 20e3, 150e3, True)
            x[_COMMISSION] = self.moved(x[_COMMISSION], 65e3, 10e3, 75e3, on_commission) * on_commission
            x[_AGE] = np.floor(self.moved(x[_AGE], 60.0, 20.0, 80.0, True) + 0.5)
            # MOA's cap, which is a tenth of the dearest house.
            x[_HOUSE_VALUE] = self.moved(x[_HOUSE_VALUE], (9.0 - x[_ZIPCODE]) * 100e3, 0.0, 135e3, True)
            x[_HOUSE_YEARS] = np.floor(self.moved(x[_HOUSE_YEARS], 29.0, 1.0, 30.0, True) + 0.5)
            x[_LOAN] = self.moved(x[_LOAN], 500e3, 0.0, 500e3, True)
        return second_class

    def moved(self, value: float, span: float, low: float, high: float, wanted: bool) -> float:
        value += span * (2.0 * (self.double_if(wanted) - 0.5)) * self.perturbation
        return min(max(value, low), high)

    def double_if(self, wanted: bool) -> float:
        """Draw, and take the draw back unless it is wanted. That is cheaper than a jump which cannot be foreseen."""
        before = self.random.state
        draw = self.random.next_double()
        self.random.state = before + (self.random.state - before) * np.uint64(wanted)
        return draw
