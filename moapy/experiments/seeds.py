"""The task that an experiment runs at each of its seeds."""

from typing import Any

from moapy.experiments.grid import seeded, shifted
from moapy.learners.learner import Learner
from moapy.learners.seeds import DEFAULT_SEED, has_added_seed
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.prequential import EvaluateInterleavedTestThenTrain, EvaluatePrequential


def at_seed(task: EvaluationTask, seed: int, *, on_moa: bool) -> EvaluationTask:
    """Return the task itself if the seed would change nothing in its run."""
    if seed == 1:
        return task
    if _takes_the_tasks_seed(task.learner):
        if on_moa and type(task) is EvaluatePrequential:  # the same run, by the one task that seeds a learner there
            keywords = (option.keyword for option in EvaluateInterleavedTestThenTrain.options)
            task = EvaluateInterleavedTestThenTrain(**{key: task.values[key] for key in keywords if key in task.values})
        if isinstance(task, EvaluateInterleavedTestThenTrain):
            task = seeded(task, seed)
            also_own = has_added_seed(task.learner) and not on_moa  # some learners take no seed from a task
            return task.with_value(("learner", "seed"), task.seed) if also_own else task
    changed = seeded(task, seed)
    if not on_moa:
        changed = changed.replace(learner=_with_added_seeds(changed.learner, seed))
    if "seed" in task.values and not task.uses_its_seed():
        changed = changed.replace(seed=task.values["seed"])
    return changed


def misses_a_seed(task: EvaluationTask, *, on_moa: bool) -> bool:
    """Say whether the learner may draw numbers, and yet draws the same at every seed."""
    other = at_seed(task, 2, on_moa=on_moa)
    if other.learner != task.learner:
        return False
    if isinstance(other, EvaluateInterleavedTestThenTrain) and has_added_seed(task.learner):
        return False
    if not task.learner.moa_name:  # only MOA knows it
        return not isinstance(other, EvaluateInterleavedTestThenTrain)
    return any(has_added_seed(part) or _is_foreign(part) for part in task.learner.walk())


def _takes_the_tasks_seed(learner: Learner) -> bool:
    return learner.values["seed"] == DEFAULT_SEED if has_added_seed(learner) else _is_foreign(learner)


def _is_foreign(part: object) -> bool:
    """Nothing says whether a plugin, or a learner that only MOA has, draws numbers."""
    return isinstance(part, Learner) and not (part.moa_name and type(part).__module__.startswith("moapy."))


def _with_added_seeds(value: Any, seed: int) -> Any:
    """The outermost learner that draws numbers takes the seed. As in MOA, its members keep theirs."""
    if isinstance(value, tuple):
        return tuple(_with_added_seeds(item, seed) for item in value)
    if has_added_seed(value):
        return value.replace(seed=shifted(value.values["seed"], seed))
    if isinstance(value, Learner):
        return value.replace(**{keyword: _with_added_seeds(part, seed) for keyword, part in value.values.items()})
    return value
