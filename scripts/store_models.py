"""Store a model of each learner that has none in the present format, with the votes that it gives next.

Run it as `python -m scripts.store_models`. The tests open these in every later version.
"""

from pathlib import Path

import numpy as np

from moapy.learners.model_file import FORMAT
from tests.laws.rows import carried_on, rows_for, trained
from tests.laws.test_learners import LEARNERS

FOLDER = Path(__file__).resolve().parent.parent / f"tests/stored/models_{FORMAT}"

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for learner in reversed(LEARNERS):  # the variants come last, and reach more of their state
        if not (path := FOLDER / f"{learner.python_name()}.moa").exists():
            (learned := trained(learner, *rows_for(learner, 550))).save(path)
            np.save(path.with_suffix(".npy"), carried_on(learned))
