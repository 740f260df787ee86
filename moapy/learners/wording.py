"""The pieces from which learners describe their models."""

from collections.abc import Callable, Iterable, Iterator

from moapy.core.arrays import Floats
from moapy.core.header import NUMERIC, Attribute, Header


def condition(attribute: Attribute, value: float, holds: bool = True) -> str:
    """Say that a number is at most the value, or that a label is the one with that index; or say the opposite."""
    if attribute.kind == "nominal":
        return f"{attribute.name} {'=' if holds else '!='} {attribute.labels[int(value)]}"
    return f"{attribute.name} {'<=' if holds else '>'} {value:.6g}"


def label_weights(attribute: Attribute, weights: Floats) -> str:
    pairs = zip(attribute.labels, weights, strict=False)
    return ", ".join(f"{label} {weight:.6g}" for label, weight in pairs if weight) or "no rows"


def class_weights(header: Header, weights: Floats) -> str:
    return f"{header.target.labels[weights.argmax()]} ({label_weights(header.target, weights)})"


def linear(names: Iterable[str], slopes: Floats, intercept: float) -> str:
    terms = (
        f" {'-' if slope < 0 else '+'} {abs(slope):.4g} {name}"
        for name, slope in zip(names, slopes, strict=False)
        if slope
    )
    return f"{intercept:.4g}{''.join(terms)}"


def numeric_names(header: Header) -> list[str]:
    return [attribute.name for attribute in header.inputs if attribute.kind in NUMERIC]


def section(title: str, lines: Iterable[str]) -> Iterator[str]:
    yield title
    yield from (f"  {line}" for line in lines)


def tree_lines(
    root: int, branches: Callable[[int], list[tuple[str, int]]], leaf: Callable[[int], str]
) -> Iterator[str]:
    """Lay out a tree, given each node's conditions with their children, and what each leaf predicts."""
    waiting = [(0, text, child) for text, child in reversed(branches(root))] or [(0, "always", root)]
    while waiting:
        depth, text, node = waiting.pop()
        below = branches(node)
        yield f"{'|  ' * depth}{text}" + ("" if below else f": {leaf(node)}")
        waiting += [(depth + 1, text, child) for text, child in reversed(below)]
