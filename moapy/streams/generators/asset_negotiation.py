import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import JAVA_INT_MAX, Float, Int
from moapy.streams.generators.generator import Generator, RowMaker
from moapy.streams.generators.two_classes import function_option

_LEVELS = ("veryLow", "low", "normal", "high", "veryHigh")
_LABELS = {
    "color": ("black", "blue", "cyan", "brown", "red", "green", "yellow", "magenta"),
    "price": (*_LEVELS, "quiteHigh", "enormous", "non_salable"),
    "payment": tuple(map(str, range(0, 241, 30))),
    "amount": (*_LEVELS, "quiteHigh", "enormous", "non_ensured"),
    "deliveryDelay": _LEVELS,
}
_COUNTS = tuple(map(len, _LABELS.values()))
# For each function, the two kinds of offer that are of interest: a label for each input, or * for any.
_WANTED = (
    ("* normal * high *", "brown veryLow * * high"),
    ("* high * veryHigh high", "* high * veryHigh high"),
    ("* veryLow 0 high *", "red low 30 * *"),
    ("black * 90 * veryLow", "magenta high * * veryLow"),
    ("blue * 60 low normal", "cyan * * low normal"),
)


class AssetNegotiationGenerator(Generator, name="generators.AssetNegotiationGenerator"):
    """Offers with five nominal inputs, labelled by whether an agent is interested. The two classes take turns.

    As in MOA, an offer of interest that comes in the other class's turn gets that class, even with -n 0.
    """

    reference = "Enembreck, Avila, Scalabrin and Barthes, Learning drifting negotiations, 2007"

    function = function_option(len(_WANTED))
    noise = Float("noise", "n", 0.05, "Share of the rows whose class is flipped.", 0.0, 1.0)
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")

    def attributes(self) -> list[Attribute]:
        inputs = [Attribute(name, "nominal", labels) for name, labels in _LABELS.items()]
        return [*inputs, Attribute("class", "nominal", ("interested", "notInterested"))]

    def build(self) -> RowMaker:
        return OfferRows(self)


def _packed(offer: str) -> tuple[int, int]:
    """Return the labels of a kind of offer, a byte for each input, and the mask of the bytes that matter."""
    words = list(zip(offer.split(), _LABELS.values(), strict=True))
    labels = bytes(0 if word == "*" else known.index(word) for word, known in words)
    mask = bytes(0 if word == "*" else 0xFF for word, _ in words)
    return int.from_bytes(labels, "little"), int.from_bytes(mask, "little")


class OfferRows(RowMaker):
    def __init__(self, options: AssetNegotiationGenerator) -> None:
        self.random, self.noise = JavaRandom(options.instance_seed), options.noise
        self.kind_random = JavaRandom(JAVA_INT_MAX)
        self.wanted = np.array([_packed(offer) for offer in _WANTED[options.function - 1]])
        self.interested = True

    def make_row(self, x: Floats) -> float:
        self.interested = not self.interested
        offer = self.draw_offer()
        while self.interested and not self.is_wanted(offer):
            offer = self.draw_offer()
        if not self.interested and self.is_wanted(offer):  # as in MOA, it stays a wanted offer with the wrong class
            kind = self.wanted[self.kind_random.next_int(2)]
            offer = offer & ~kind[1] | kind[0]
        for i in range(len(_COUNTS)):
            x[i] = offer >> 8 * i & 0xFF
        return 1.0 * (self.interested == (self.random.next_bits(24) * 2.0**-24 <= self.noise))

    def draw_offer(self) -> int:
        offer = 0
        for i in range(len(_COUNTS)):
            offer |= self.random.next_int(_COUNTS[i]) << 8 * i
        return offer

    def is_wanted(self, offer: int) -> bool:
        return (offer & self.wanted[0, 1] == self.wanted[0, 0]) | (offer & self.wanted[1, 1] == self.wanted[1, 0])
