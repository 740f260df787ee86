"""Write the files in arff_data/. Needs River, which ships the real ones: pip install -e ".[benchmark]"."""

from contextlib import closing
from pathlib import Path

import numpy as np
from river import datasets

from moapy.core.header import Attribute, numbered
from moapy.formats.arff.writer import ArffWriter
from moapy.options.parser import parse
from moapy.streams.stream import Stream

FOLDER = Path(__file__).resolve().parent.parent / "arff_data"
RIVER = ", as shipped in River (BSD 3-Clause)"


def write(name, credit, attributes, values):
    writer = ArffWriter(name, attributes)
    rows = writer.rows(np.round(values, 4), np.ones(len(values)), ())
    (FOLDER / f"{name}.arff").write_bytes(f"% {credit}\n".encode() + writer.header() + rows)


def generated(name, stream, rows, unlabelled_share=0.0):
    with closing(parse(stream, Stream).open()) as source:
        header, block = source.header, source.read(rows)
    values = np.column_stack([block.inputs, block.targets])
    values[np.random.default_rng(1).random(rows) < unlabelled_share, -1] = np.nan
    write(name, f"{stream}, rounded to four decimals", [*header.inputs, header.target], values)


def from_river(name, dataset, credit, label=str):
    rows, targets = zip(*dataset, strict=True)
    labels, indices = np.unique([label(target) for target in targets], return_inverse=True)
    attributes = [*map(Attribute, rows[0]), Attribute("class", "nominal", tuple(labels))]
    values = np.column_stack([[list(row.values()) for row in rows], indices])
    write(name, credit + RIVER, attributes, values)


def chick_weights():
    rows = [(x["time"], x["chick"] - 1, x["diet"] - 1, y) for x, y in datasets.ChickWeights()]
    nominals = [Attribute(name, "nominal", numbered("", count)) for name, count in (("chick", 50), ("diet", 4))]
    credit = f"Chick weights (Crowder and Hand, Analysis of Repeated Measures, 1990){RIVER}"
    write("chick_weights", credit, [Attribute("days"), *nominals, Attribute("weight")], np.array(rows, float))


if __name__ == "__main__":
    generated("random_tree", "generators.RandomTreeGenerator -o 2 -u 3 -v 3 -d 3 -l 2", 5000)
    from_river(
        "phishing",
        datasets.Phishing(),
        "Website Phishing (N. Abdelhamid), UCI Machine Learning Repository",
        lambda target: "phishing" if target else "legitimate",
    )
    from_river(
        "segment",
        datasets.ImageSegments(),
        "Statlog Image Segmentation (Vision Group, University of Massachusetts), UCI Machine Learning Repository",
    )
    generated("friedman", "generators.FriedmanGenerator", 3000)
    generated("planes_unlabelled", "generators.Planes2DGenerator", 5000, unlabelled_share=0.6)
    chick_weights()
