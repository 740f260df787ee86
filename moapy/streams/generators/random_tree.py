import numpy as np

from moapy.core.arrays import Floats, copy_into, with_room
from moapy.core.bits import bits_of, from_bits
from moapy.core.branches import AT_MOST, BATCH, EACH_LABEL, Branches
from moapy.core.compiled import allocates
from moapy.core.header import MAX_ATTRIBUTES, MAX_LABELS, Attribute, class_attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.options.errors import TaskError
from moapy.options.kinds import Float, Int
from moapy.streams.generators.generator import Generator, RowMaker

MAX_NODES = 50_000_000


class RandomTreeGenerator(Generator, name="generators.RandomTreeGenerator"):
    """Uniformly random inputs, labelled by a random decision tree."""

    reference = "Domingos and Hulten, Mining high-speed data streams, KDD 2000"

    tree_seed = Int("treeRandomSeed", "r", 1, "Seed of the tree.")
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    classes = Int("numClasses", "c", 2, "Number of classes.", 2, MAX_LABELS)
    nominals = Int("numNominals", "o", 5, "Number of nominal inputs.", 0, MAX_ATTRIBUTES)
    numerics = Int("numNumerics", "u", 5, "Number of numeric inputs.", 0, MAX_ATTRIBUTES)
    labels = Int("numValsPerNominal", "v", 5, "Number of labels of each nominal input.", 2, MAX_LABELS)
    max_depth = Int("maxTreeDepth", "d", 5, "Depth of the deepest leaves.", 0, 1000)
    first_leaf_level = Int("firstLeafLevel", "l", 3, "Depth at which leaves may begin.", 0)
    leaf_fraction = Float("leafFraction", "f", 0.15, "Chance that a node at that depth or below is a leaf.", 0.0, 1.0)

    def attributes(self) -> list[Attribute]:
        labels = numbered("value", self.labels)
        nominals = [Attribute(name, "nominal", labels) for name in numbered("nominal", self.nominals)]
        return [*nominals, *map(Attribute, numbered("numeric", self.numerics)), class_attribute(self.classes)]

    def build(self) -> RowMaker:
        maker = RandomTreeRows(self)
        if not maker.grow(JavaRandom(self.tree_seed), self.classes, self.first_leaf_level, self.leaf_fraction):
            if self.numerics == 0 and self.max_depth > self.nominals:
                raise TaskError(f"with no numeric inputs, the tree's depth (-d) can be at most {self.nominals}")
            raise TaskError(f"the random tree would have more than {MAX_NODES:,} nodes: lower its depth (-d)")
        return maker


class RandomTreeRows(RowMaker):
    def __init__(self, options: RandomTreeGenerator) -> None:
        self.random = JavaRandom(options.instance_seed)
        self.nominals, self.labels = options.nominals, options.labels
        self.branches = Branches()
        self.leaf_classes = np.empty(1)
        self.reached = np.empty(BATCH, np.int64)
        # At each depth of the path being grown: the range of every input, and the node's test and children to do.
        inputs, depths = options.nominals + options.numerics, options.max_depth + 1
        self.lows, self.highs = np.zeros((depths, inputs)), np.ones((depths, inputs))
        self.tested, self.cuts = np.zeros(depths, np.int64), np.zeros(depths)
        self.next_node, self.nodes_left = np.zeros(depths, np.int64), np.ones(depths, np.int64)

    @allocates
    def grow(self, random: JavaRandom, classes: int, first_leaf_level: int, leaf_fraction: float) -> bool:
        """Grow the tree depth first, and say whether that was possible."""
        depth = 0
        while depth >= 0:
            if self.nodes_left[depth] == 0:
                depth -= 1
                continue
            node = self.enter(depth)
            if depth == len(self.tested) - 1 or (
                depth >= first_leaf_level and leaf_fraction >= 1.0 - random.next_double()
            ):
                self.leaf_classes[node] = random.next_int(classes)
            elif self.branches.count < MAX_NODES and self.add_test(node, depth, random):
                self.leaf_classes = with_room(self.leaf_classes, self.branches.count)
                depth += 1
            else:
                return False
        return True

    def enter(self, depth: int) -> int:
        """Return the next node at this depth, with its ranges set. A nominal input that is used up has none."""
        self.next_node[depth] += 1
        self.nodes_left[depth] -= 1
        if depth > 0:
            copy_into(self.lows[depth], self.lows[depth - 1])
            copy_into(self.highs[depth], self.highs[depth - 1])
            tested = self.tested[depth - 1]
            if tested < self.nominals:
                self.highs[depth, tested] = 0.0
            elif self.nodes_left[depth]:
                self.highs[depth, tested] = self.cuts[depth - 1]
            else:
                self.lows[depth, tested] = self.cuts[depth - 1]
        return self.next_node[depth] - 1

    def add_test(self, node: int, depth: int, random: JavaRandom) -> bool:
        lows, highs = self.lows[depth], self.highs[depth]
        choices = len(highs)
        for nominal in range(self.nominals):
            choices -= highs[nominal] == 0.0
        if choices == 0:
            return False
        tested = random.next_int(choices)
        for nominal in range(self.nominals):
            tested += nominal <= tested and highs[nominal] == 0.0
        kind, children, highest_passing = EACH_LABEL, self.labels, 0.0
        if tested >= self.nominals:
            self.cuts[depth] = (highs[tested] - lows[tested]) * random.next_double() + lows[tested]
            kind, children, highest_passing = AT_MOST, 2, from_bits(bits_of(self.cuts[depth]) - 1)
        self.tested[depth], self.nodes_left[depth + 1] = tested, children
        self.next_node[depth + 1] = self.branches.split(node, tested, kind, highest_passing, children)
        return True

    def make_rows(self, inputs: Floats, targets: Floats) -> None:
        for start in range(0, len(targets), BATCH):
            batch = inputs[start : start + BATCH]
            for row in range(len(batch)):
                nominals, numerics = batch[row][: self.nominals], batch[row][self.nominals :]
                for i in range(len(nominals)):
                    nominals[i] = self.random.next_int(self.labels)
                for i in range(len(numerics)):
                    numerics[i] = self.random.next_double()
            self.branches.descend_all(batch, self.reached)
            for row in range(len(batch)):
                targets[start + row] = self.leaf_classes[self.reached[row]]
