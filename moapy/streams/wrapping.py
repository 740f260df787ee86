"""What the streams share that are made of other streams."""

from collections.abc import Sequence

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.errors import MoapyError, shorten
from moapy.options.kinds import Part
from moapy.streams.generators.random_tree import RandomTreeGenerator
from moapy.streams.stream import Source, Stream

Arrays = tuple[Floats, Floats, Floats]


def inner_stream(help: str) -> Part[Stream]:
    return Part("stream", "s", Stream, RandomTreeGenerator(), help)


def open_to_rearrange(stream: Stream) -> Source:
    """A string cell means something only within its block, so strings are left out."""
    source = stream.open()
    if source.header.target.kind == "string":
        source.close()
        raise MoapyError(f"the target '{shorten(source.header.target.name)}' is a string: choose another (-c)")
    return source


def arrays(block: Block) -> Arrays:
    """Return a block as compiled code takes it."""
    return block.inputs, block.targets, block.weights


def joined(blocks: Sequence[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    inputs, targets, weights = zip(*map(arrays, blocks), strict=True)
    return Block(np.concatenate(inputs), np.concatenate(targets), np.concatenate(weights))


def picked(block: Block, rows: Ints) -> Block:
    return Block(block.inputs.take(rows, axis=0), block.targets.take(rows), block.weights.take(rows))


def read_fully(source: Source, rows: int) -> Block:
    """Return fewer rows only at the end."""
    blocks = [source.read(rows)]
    while len(blocks[-1]) and (rows := rows - len(blocks[-1])):
        blocks.append(source.read(rows))
    return joined(blocks)
