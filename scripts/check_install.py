"""Install moapy from a wheel and from this repository's git URL, and use each copy, read-only, from elsewhere.

It needs pip's index, to build. The dependencies are those of the Python that runs it.
"""

import os
import stat
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
USE = """
import sys
from pathlib import Path

import moapy
from moapy_gui.app import application
from moapy_gui.window import MainWindow
from PySide6.QtTest import QTest

assert Path(moapy.__file__).is_relative_to(sys.prefix), moapy.__file__
assert Path(moapy.__file__).with_name("components.pyi").exists()
task = f"EvaluatePrequential -l NaiveBayes -s (ArffFileStream -f ({moapy.sample_path('segment')}))"
assert moapy.run(task)["classified instances"][-1] == 2310
application()
window = MainWindow(Path("data"))
window.show()
window.editor.bar.setPlainText(task)
window.editor.run_button.click()
while window.queue.unfinished():
    QTest.qWait(100)
assert [run.record.state for run in window.runs.listed()] == ["finished"]
window.close()
"""


def pip(python, *words):
    subprocess.check_call(
        [python, "-m", "pip", "--quiet", "--disable-pip-version-check", *map(str, words), "--no-deps"]
    )


def check(source, folder):
    venv.create(folder, symlinks=os.name != "nt")
    places = sysconfig.get_paths(vars={"base": folder, "platbase": folder}, scheme="venv")
    python, packages = Path(places["scripts"], "python"), Path(places["purelib"])
    pip(sys.executable, "--python", python, "install", source)
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    installed = sorted(packages.rglob("*"))
    for path in installed:
        path.chmod(path.stat().st_mode & ~stat.S_IWUSR)
    (elsewhere := folder / "ünïcode and (spaces)").mkdir()
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ""}
    for command in ([python, "-c", USE], [Path(places["scripts"], "moapy"), "check", "EvaluatePrequential"]):
        subprocess.run(command, cwd=elsewhere, env=environment, check=True, stdout=subprocess.DEVNULL)
    assert sorted(packages.rglob("*")) == installed, "something was written into the installation"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, url = Path(name), f"git+{ROOT.as_uri()}"
        subprocess.check_call(["git", "clone", "--quiet", ROOT, folder / "source"])
        pip(sys.executable, "wheel", folder / "source", "--wheel-dir", folder)
        (wheel,) = folder.glob("*-py3-none-any.whl")
        check(wheel, folder / "from wheel")
        check(url, folder / "from git")
    print("Installed from a wheel and from git, moapy runs a task and opens the app.")
