"""The experiments' lines of the benchmark. Each command starts with an empty store."""

import os

from benchmarks.processes import MOAPY, usage

TINY = 'task = "EvaluatePrequential -l trees.HoeffdingTree -s generators.RandomRBFGenerator -i 100"\nseeds = {}'
LONG = 'task = "EvaluatePrequential -l trees.HoeffdingTree -s generators.RandomRBFGenerator -i 2000000"\nseeds = 60'


def lines(folder, repeats):
    def seconds(*words, **environment):
        places = (f"--store={folder / os.urandom(8).hex()}", f"--out={folder / 'report'}")
        return usage([*MOAPY, *words, *places], **environment).seconds

    def experiment(spec, jobs):
        (folder / "spec.toml").write_text(spec)
        return seconds("experiment", str(folder / "spec.toml"), f"--jobs={jobs}")

    experiment(TINY.format(2), 1)
    yield "1,000 tiny runs on one core, with start-up and report", f"{experiment(TINY.format(1000), 1):.1f} ms a run"
    one, two = map(min, zip(*[(experiment(LONG, 1), experiment(LONG, 2)) for _ in range(repeats)], strict=True))
    yield "two processes against one: 60 trees on 2M rows each", f"{one / two:.2f}x"
    for study in (["perceptron"], ["semi-supervised", "--quick"]):
        cold = seconds("study", *study, MOAPY_CACHE=str(folder / study[0]))
        yield f"`moapy study {' '.join(study)}`, cold cache", f"{cold:.0f} s"
