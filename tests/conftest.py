import os
import subprocess
import sys
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTEST_QT_API"] = "pyside6"
settings.register_profile(
    "moapy", deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("moapy")

try:
    import_module("PySide6.QtWidgets")
except ImportError as error:
    if os.environ.get("MOAPY_REQUIRE_QT"):
        raise
    QT_PROBLEM = str(error)
    collect_ignore = ["gui"]
else:
    QT_PROBLEM = ""
    pytest_plugins = ["pytestqt.plugin"]


def pytest_terminal_summary(terminalreporter):
    if QT_PROBLEM:
        terminalreporter.write_line(f"The app's tests were left out ({QT_PROBLEM}); `moapy gui` says what to install.")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def arff(tmp_path):
    """Write a file, and return its name."""

    def write(content, name="data.arff"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def moapy_command():
    def run(*words, stdin=None, **environment):
        command = [sys.executable, "-m", "moapy", *words]
        env = {**os.environ, "PYTHONUTF8": "1", **environment}
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=env, timeout=300)

    return run
