import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.header import Attribute, class_attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Flag, Int
from moapy.streams.gaussians import GaussianBatch
from moapy.streams.generators.generator import Generator, RowMaker

_POINTS, _WITH_NOISE = 21, 40
_PEAKS_OF_CLASSES = ((6, 14), (6, 10), (14, 10))
_BATCH = 64


class WaveformGenerator(Generator, name="generators.WaveformGenerator"):
    """21 noisy points on a blend of two triangular waves. The class says which two of the three they are."""

    reference = "Breiman, Friedman, Olshen and Stone, Classification and regression trees, 1984"

    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    add_noise = Flag("addNoise", "n", "Add 19 inputs of pure noise.")

    def input_count(self) -> int:
        return _WITH_NOISE if self.add_noise else _POINTS

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("att", self.input_count())), class_attribute(3)]

    def places(self, random: JavaRandom) -> Ints:
        """Return the input at which each point stands."""
        return np.arange(self.input_count())

    def build(self) -> RowMaker:
        random = JavaRandom(self.instance_seed)
        return WaveformRows(random, self.places(random))


class WaveformGeneratorDrift(WaveformGenerator, name="generators.WaveformGeneratorDrift"):
    """WaveformGenerator's rows, with two random runs of inputs swapped: a concept to drift to."""

    swapped = Int("numberAttributesDrift", "d", 0, "Length of the runs.", 0, _WITH_NOISE)

    def places(self, random: JavaRandom) -> Ints:
        places = super().places(random)
        starts = np.array([random.next_int(len(places)), random.next_int(len(places))])
        for step in range(self.swapped):
            pair = (starts + step) % len(places)
            places[pair] = places[pair[::-1]]
        return places


class WaveformRows(RowMaker):
    def __init__(self, random: JavaRandom, places: Ints) -> None:
        self.random, self.places = random, places.astype(np.uint32)
        self.noise, self.blends = GaussianBatch(random, _BATCH * len(places)), np.empty(_BATCH)
        self.waves = np.maximum(6.0 - abs(np.arange(len(places)) - np.array(_PEAKS_OF_CLASSES)[..., None]), 0.0)

    def make_rows(self, inputs: Floats, targets: Floats) -> None:
        for start in range(0, len(targets), _BATCH):
            self.make_batch(inputs[start : start + _BATCH], targets[start : start + _BATCH])

    def make_batch(self, inputs: Floats, targets: Floats) -> None:
        count = len(self.places)
        for row in range(len(targets)):
            targets[row], self.blends[row] = self.random.next_int(3), self.random.next_double()
            self.noise.order(count)
        all_noise = self.noise.values[self.noise.collect() :]
        for row in range(len(targets)):
            x, noise, waves, blend = (
                inputs[row],
                all_noise[row * count :],
                self.waves[int(targets[row])],
                self.blends[row],
            )
            for i in range(count):
                x[self.places[i]] = blend * waves[0, i] + (1.0 - blend) * waves[1, i] + noise[i]
