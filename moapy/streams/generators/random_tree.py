import numpy as np

from moapy.core.arrays import Floats, with_room
from moapy.core.bits import bits_of, from_bits
from moapy.core.branches import AT_MOST, BATCH, EACH_LABEL, Branches
from moapy.core.compiled import Compiled, allocates
from moapy.core.header import MAX_ATTRIBUTES, MAX_LABELS, Attribute, class_attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.core.memory import require_memory
from moapy.options.errors import TaskError
from moapy.options.kinds import Float, Int
from moapy.streams.generators.generator import Generator, RowMaker

MAX_NODES = 50_000_000
_NODE_BYTES = 40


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
        if self.nominals + self.numerics > MAX_ATTRIBUTES:
            raise TaskError(f"a stream can have {MAX_ATTRIBUTES:,} attributes, and -o and -u make more")
        labels = numbered("value", self.labels)
        nominals = [Attribute(name, "nominal", labels) for name in numbered("nominal", self.nominals)]
        return [*nominals, *map(Attribute, numbered("numeric", self.numerics)), class_attribute(self.classes)]

    def build(self) -> RowMaker:
        """The tree is drawn twice: first only to count its nodes, which takes no memory."""
        nodes = TreeGrower(self).grow(RandomTreeRows(self), False)
        if nodes < 0:
            raise TaskError(f"with no numeric inputs, the tree's depth (-d) can be at most {self.nominals}")
        if nodes > MAX_NODES:
            raise TaskError(f"the random tree would have more than {MAX_NODES:,} nodes: lower its depth (-d)")
        require_memory(nodes * _NODE_BYTES, f"a random tree of {nodes:,} nodes")
        TreeGrower(self).grow(maker := RandomTreeRows(self), True)
        return maker


class TreeGrower(Compiled):
    def __init__(self, options: RandomTreeGenerator) -> None:
        self.random = JavaRandom(options.tree_seed)
        self.nominals, self.labels, self.classes = options.nominals, options.labels, options.classes
        self.first_leaf_level, self.leaf_fraction = options.first_leaf_level, options.leaf_fraction
        inputs, depths = options.nominals + options.numerics, options.max_depth + 1
        # What the path being grown leaves of each numeric input, and the nominal ones that it has used, in order.
        self.lows, self.highs = np.zeros(inputs), np.ones(inputs)
        self.used, self.used_count = np.zeros(depths, np.int64), 0
        # At each depth of that path: the node's test, its input's range before it, and the nodes still to do.
        self.tested, self.cuts, self.ranges = np.zeros(depths, np.int64), np.zeros(depths), np.zeros((depths, 2))
        self.next_node, self.nodes_left = np.zeros(depths, np.int64), np.ones(depths, np.int64)

    def grow(self, tree: "RandomTreeRows", keep: bool) -> int:
        """Grow the tree depth first. Return its number of nodes, up to just past the limit; -1 if inputs run out."""
        depth, nodes = 0, 1
        while depth >= 0 and nodes <= MAX_NODES:
            if self.nodes_left[depth] == 0:
                depth -= 1
                if depth >= 0:
                    self.undo_test(depth)
                continue
            node = self.enter(depth)
            if depth == len(self.tested) - 1 or (
                depth >= self.first_leaf_level and self.leaf_fraction >= 1.0 - self.random.next_double()
            ):
                label = self.random.next_int(self.classes)
                if keep:
                    tree.leaf_classes[node] = label
            elif self.used_count == len(self.lows):
                return -1
            else:
                children = self.draw_test(depth)
                if keep:
                    tree.split(node, self.tested[depth], self.cuts[depth], children)
                depth += 1
                self.next_node[depth], self.nodes_left[depth] = nodes, children
                nodes += children
        return nodes

    def enter(self, depth: int) -> int:
        """Return the next node at this depth, with the range of its parent's input narrowed to its side."""
        self.next_node[depth] += 1
        self.nodes_left[depth] -= 1
        if depth > 0 and self.tested[depth - 1] >= self.nominals:
            tested, cut, is_first = self.tested[depth - 1], self.cuts[depth - 1], self.nodes_left[depth] > 0
            self.lows[tested] = self.ranges[depth - 1, 0] if is_first else cut
            self.highs[tested] = cut if is_first else self.ranges[depth - 1, 1]
        return self.next_node[depth] - 1

    def draw_test(self, depth: int) -> int:
        """Draw among the inputs that are not used up, and return the number of branches."""
        tested, place = self.random.next_int(len(self.lows) - self.used_count), 0
        while place < self.used_count and self.used[place] <= tested:
            tested, place = tested + 1, place + 1
        self.tested[depth] = tested
        if tested < self.nominals:
            for i in range(self.used_count, place, -1):
                self.used[i] = self.used[i - 1]
            self.used[place] = tested
            self.used_count += 1
            return self.labels
        low, high = self.lows[tested], self.highs[tested]
        self.ranges[depth, 0], self.ranges[depth, 1] = low, high
        self.cuts[depth] = (high - low) * self.random.next_double() + low
        return 2

    def undo_test(self, depth: int) -> None:
        tested = self.tested[depth]
        if tested < self.nominals:
            self.used_count -= 1
            for i in range(self.used_count):
                self.used[i] = self.used[i + (self.used[i] >= tested)]
        else:
            self.lows[tested], self.highs[tested] = self.ranges[depth, 0], self.ranges[depth, 1]


class RandomTreeRows(RowMaker):
    def __init__(self, options: RandomTreeGenerator) -> None:
        self.random = JavaRandom(options.instance_seed)
        self.nominals, self.labels = options.nominals, options.labels
        self.branches = Branches()
        self.leaf_classes = np.empty(1)
        self.reached = np.empty(BATCH, np.int64)

    @allocates
    def split(self, node: int, tested: int, cut: float, children: int) -> None:
        is_nominal = tested < self.nominals
        highest_passing = 0.0 if is_nominal else from_bits(bits_of(cut) - 1)
        self.branches.split(node, tested, EACH_LABEL if is_nominal else AT_MOST, highest_passing, children)
        self.leaf_classes = with_room(self.leaf_classes, self.branches.count)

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
