"""Store a model of each learner that has none, with the votes that it gives next. The tests open these ever after.

Run it as `python -m scripts.store_models [NAME...]`. The learners named get one more, as this version saves them.
"""

import sys
from pathlib import Path

import numpy as np

from moapy.core.version import __version__
from moapy.learners.model_file import FORMAT
from tests.laws.rows import carried_on, rows_for, trained
from tests.laws.test_learners import LEARNERS

FOLDER = Path(__file__).resolve().parent.parent / f"tests/stored/models_{FORMAT}"

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for learner in reversed(LEARNERS):  # the variants come last, and reach more of their state
        name = learner.python_name()
        has_one = any(FOLDER.parent.glob(f"models_*/{name}.moa"))
        path = FOLDER / (f"{name}-{__version__}.moa" if has_one else f"{name}.moa")
        if (name in sys.argv[1:] or not has_one) and not path.exists():
            (learned := trained(learner, *rows_for(learner, 550))).save(path)
            np.save(path.with_suffix(".npy"), carried_on(learned))
