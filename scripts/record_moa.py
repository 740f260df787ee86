"""Record what a real MOA prints for the tasks in tests/moa/NAME.txt, which the tests compare moapy with.

python scripts/record_moa.py NAME     records the tasks that NAME.jsonl lacks
"""

import json
import os
import re
import sys
from pathlib import Path

from moapy.bridge.jar import Moa
from moapy.bridge.verify import read_moa_curve

ROOT = Path(__file__).resolve().parent.parent


def recorded(task):
    curve = read_moa_curve(Moa.find().run_text(task))
    # Times differ from run to run, and are never compared.
    curve.values[:, [bool(re.search("time|speed", name)) for name in curve.names]] = 0.0
    return json.dumps({"task": task, "curve": str(curve)})


if __name__ == "__main__":
    os.chdir(ROOT / "arff_data")
    tasks = ROOT / f"tests/moa/{sys.argv[1]}.txt"
    curves = tasks.with_suffix(".jsonl")
    known = {json.loads(line)["task"]: line for line in curves.read_text().splitlines()} if curves.exists() else {}
    curves.write_text("".join(f"{known.get(task) or recorded(task)}\n" for task in tasks.read_text().splitlines()))
