"""Record what a real MOA prints for each task in tests/moa/tasks.txt, which the tests compare moapy with."""

import json
import os
import re
from pathlib import Path

from moapy.bridge.jar import Moa
from moapy.bridge.verify import read_moa_curve

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    moa, lines = Moa.find(), []
    os.chdir(ROOT / "arff_data")
    for task in (ROOT / "tests/moa/tasks.txt").read_text().splitlines():
        curve = read_moa_curve(moa.run_text(task))
        # Times differ from run to run, and are never compared.
        curve.values[:, [bool(re.search("time|speed", name)) for name in curve.names]] = 0.0
        lines.append(json.dumps({"task": task, "curve": str(curve)}) + "\n")
    (ROOT / "tests/moa/curves.jsonl").write_text("".join(lines))
