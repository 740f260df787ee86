"""The small ARFF files that are installed with moapy."""

from importlib.resources import files
from pathlib import Path

from moapy.core.errors import MoapyError


def samples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(str(files("moapy.arff_data"))).glob("*.arff"))}


def sample_path(name: str) -> Path:
    """Return where the sample file of this name is."""
    known = samples()
    if name.removesuffix(".arff") not in known:
        raise MoapyError(f"there is no sample named '{name}'; there are {', '.join(known)}")
    return known[name.removesuffix(".arff")]
