"""On a Dask cluster of this machine's own, on the loopback address."""

import json
import os
import pickle
import pickletools
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import moapy
from moapy.experiments.execution.job import Job
from moapy.experiments.execution.shipment import packed
from moapy.experiments.execution.trial import Fingerprints
from tests.experiments.helpers import experiment, tidy, wait_until
from tests.experiments.test_reuse import PLUGIN, TASK
from tests.experiments.test_running import MOAPY, is_alive
from tests.helpers import ACCURACY

FAKE_DASK = """
import distributed.versions as versions
real = versions.get_package_info
versions.get_package_info = lambda packages: {**real(packages), "distributed": "2020.1"}
"""
STUCK = """
import os, pathlib, time, moapy
class Stuck(moapy.PythonClassifier):
    def start(self, header):
        pathlib.Path({!r}).write_text(str(os.getpid()))
        time.sleep(3600)
"""


@contextmanager
def cluster_in(folder, **workers_environment):
    """Give the address of a scheduler with one worker, which has a nanny."""

    def dask(*words, **environment):
        command = [sys.executable, "-m", "dask", *words, "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", "--scheduler-file=scheduler.json"]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, env={**os.environ, **environment})

    with (
        dask("scheduler", "--port=0") as scheduler,
        dask("worker", "--nthreads=1", "--local-directory=worker", **workers_environment) as nanny,
    ):
        try:
            wait_until(lambda: (folder / "scheduler.json").exists() and (folder / "scheduler.json").stat().st_size)
            yield json.loads((folder / "scheduler.json").read_text())["address"]
        finally:
            for process in (*psutil.Process(nanny.pid).children(recursive=True), nanny, scheduler):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("cluster")) as address:
        yield address


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_job_ends_on_its_worker_when_the_command_does(name, address):
    Path("stuck.py").write_text(STUCK.format(str(pid := Path("pid").absolute())))
    Path("spec.toml").write_text(f'{TASK}learners = "Stuck"')
    command = [*MOAPY, "experiment", "spec.toml", "--plugin=stuck.py", f"--scheduler={address}"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as client:
        wait_until(lambda: pid.exists() and pid.read_text())
        job = psutil.Process(int(pid.read_text()))
        client.send_signal(getattr(signal, name))
    wait_until(lambda: not is_alive(job))


def test_a_worker_gets_what_a_plugin_imports_and_keeps_no_old_copy(address):
    Path("fixed.py").write_text(PLUGIN.format(top="import helper", inside=""))
    Path("spec.toml").write_text(f'{TASK}learners = "Fixed"')
    scores = []
    for text in ("LABEL = 0", "LABEL = 1  # the other"):
        Path("helper.py").write_text(text)
        subprocess.check_call([*MOAPY, "experiment", "spec.toml", "--plugin=fixed.py", f"--scheduler={address}"])
        scores.append(float(tidy("spec-report")[0][ACCURACY]))
    assert scores[0] != scores[1]
    assert sum(scores) == pytest.approx(100)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("moapy/core/version.py", "__version__ = '9.9'", "has moapy 9.9: install"),
        ("moapy/core/new.py", "", "has another revision of moapy"),
        ("moapy/__init__.py", "raise ImportError", "has no moapy, or an older one"),
        ("sitecustomize.py", FAKE_DASK, "has Dask 2020.1 on Python"),
    ],
)
def test_a_worker_of_another_version_gets_one_line(file, text, cause, tmp_path, moapy_command):
    shutil.copytree(moapy.__path__[0], "other/moapy")
    Path("other", file).write_text(text)
    Path("spec.toml").write_text(TASK)
    with cluster_in(tmp_path, PYTHONPATH=str(tmp_path / "other")) as address:
        done = moapy_command("experiment", "spec.toml", f"--scheduler={address}")
    *before, last = done.stderr.splitlines()
    assert (done.returncode, cause in last) == (1, True), done.stderr
    assert all(line.startswith("moapy: ") and " run" in line for line in before)


def test_tls_without_certificates_gets_one_line(address, moapy_command):
    Path("spec.toml").write_text(TASK)
    done = moapy_command("experiment", "spec.toml", f"--scheduler={address.replace('tcp', 'tls')}")
    (line,) = done.stderr.splitlines()
    assert "needs certificates: set DASK_DISTRIBUTED__COMM__TLS__CA_FILE" in line


def test_a_job_travels_with_no_path_object_and_no_path_of_its_sender():
    Path("moa.jar").write_text("jar")
    shutil.copy(moapy.sample_path("random_tree"), "my rows.arff")
    ((_, trial),) = experiment('streams = "my rows.arff"').runs
    shipment, files = packed(Job((trial,), "", jar=str(Path("moa.jar").absolute())), Fingerprints())
    words = [str(word) for data in (shipment.job, pickle.dumps(shipment)) for _, word, _ in pickletools.genops(data)]
    assert not [word for word in words if word.startswith("pathlib")]
    assert b"my rows" not in shipment.job
    assert [path.name for path in files.values()] == ["my rows.arff", "moa.jar"]
