import re

import numpy as np

from moapy.core.block import Block
from moapy.core.header import Attribute, Header

ACCURACY = "classifications correct (percent)"


def results(curve):
    """Return the columns that do not depend on the clock."""
    return {name: curve[name] for name in curve.names if not re.search("time|speed|RAM-Hours", name)}


def arff_text(attributes, rows):
    lines = [f"@attribute {attribute}" for attribute in attributes]
    return "\n".join(["@relation test", *lines, "@data", *(",".join(map(str, row)) for row in rows)]) + "\n"


def mixed_rows(count, *, classes=3, seed=0):
    """Return a header and a block that any learner can learn from. With no classes the target is a number."""
    random = np.random.default_rng(seed)
    inputs = np.column_stack([random.normal(size=(count, 2)), random.integers(3, size=count), random.random(count)])
    signal = inputs[:, 0] + 0.5 * inputs[:, 2] + 0.1 * random.normal(size=count)
    attributes = (Attribute("a"), Attribute("b"), Attribute("colour", "nominal", ("r", "g", "b")), Attribute("d"))
    if not classes:
        return Header("mixed", attributes, Attribute("y")), Block(inputs, 10 + signal, np.ones(count))
    targets = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes)).astype(float)
    target = Attribute("y", "nominal", tuple(f"c{i}" for i in range(classes)))
    return Header("mixed", attributes, target), Block(inputs, targets, np.ones(count))
