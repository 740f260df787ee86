"""Set up moapy in this folder's .venv, if that is not done yet, and then use it. Needs only Python 3.11 or later.

python start.py              open the app
python start.py test         run the tests (further words go to pytest)
python start.py lint         run ruff, mypy and import-linter
python start.py benchmark    time moapy against MOA and River
python start.py run "TASK"   or any other moapy command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
CHORES = {
    "test": [[PYTHON, "-m", "pytest", "-n", "auto"]],
    "lint": [
        [PYTHON, "-m", "ruff", "check"],
        [PYTHON, "-m", "ruff", "format", "--check"],
        [PYTHON, "-m", "mypy"],
        [str(SCRIPTS / "lint-imports"), "--no-logo"],
    ],
    "benchmark": [[PYTHON, "-m", "benchmarks"]],
}


def install(extra):
    """Install the project, with the extra of this name if any, unless it is there as pyproject.toml now says."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}, which takes a minute the first time.", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".[{extra}]" if extra else "."], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)


def main(words):
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what meets an older Python
        sys.exit("moapy needs Python 3.11 or later.")
    chore = words[0] if words and words[0] in CHORES else ""
    install(chore)
    if not chore:
        return subprocess.call([PYTHON, "-m", "moapy", *(words or ["gui"])])
    return max(subprocess.call([*command, *words[1:]], cwd=ROOT) for command in CHORES[chore])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
