"""The studies by name."""

from collections.abc import Sequence
from pathlib import Path

from moapy.core.errors import MoapyError, shorten
from moapy.experiments.plan import Plan
from moapy.experiments.studies.perceptron import PerceptronStudy
from moapy.experiments.studies.semi_supervised import SemiSupervisedStudy


def study_named(
    name: str, data: Path | None = None, *, quick: bool = False, only: Sequence[str] = (), seeds: int | None = None
) -> Plan:
    if name == "semi-supervised":
        return SemiSupervisedStudy(data, quick=quick, only=only, seeds=seeds)
    if name != "perceptron":
        raise MoapyError(f"there is no study '{shorten(name)}'; there are perceptron and semi-supervised")
    if data or only or seeds:
        raise MoapyError("--data, --only and --seeds are for the semi-supervised study")
    return PerceptronStudy(1_000_000 if quick else 10_000_000)
