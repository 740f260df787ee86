"""What a report says beside its numbers: what was run, and what in a spec had no effect."""

from collections.abc import Iterable, Iterator, Sequence

from moapy.experiments.execution.trial import Trial
from moapy.experiments.grid import OptionPath, option_at, option_name, value_at
from moapy.experiments.seeds import misses_a_seed
from moapy.experiments.spec import Cell, Spec
from moapy.experiments.store import MOA
from moapy.options.component import Component
from moapy.tasks.evaluation_task import EvaluationTask

_MOST_NAMED = 6
_PARTS = ("learner", "stream", "evaluator")


def what_was_run(trials: Sequence[Trial], with_a_result: int) -> str:
    """Name each kind of task, with the options that all its runs share."""
    kinds: dict[type[EvaluationTask], list[EvaluationTask]] = {}
    for trial in trials:
        kinds.setdefault(type(trial.task), []).append(trial.task)
    tasks = [str(_common_settings(own)) for own in kinds.values()]
    evaluators = list(dict.fromkeys(str(trial.task.evaluator) for trial in trials))
    runs = f"{len(trials):,} run{'s' * (len(trials) > 1)}"
    lacking = f", {with_a_result:,} with a result" * (with_a_result < len(trials))
    return f"{_labelled('Task', tasks)} {_labelled('Evaluator', evaluators)} {runs}{lacking}."


def without_effect(spec: Spec, cells: Sequence[Cell]) -> Iterator[str]:
    yield from spec.overridden
    for path in spec.grid.sweeps:
        if owner := spec.grid.having(path):
            yield from _out_of_reach(path, option_name(owner, path), [cell.task for cell in cells])
    if len(spec.seeds) > 1:
        on_moa = spec.engine == MOA
        if any(len(cell.trials) == 1 for cell in cells):
            yield "A task that no seed changes is run once."
        tasks = {cell.task.learner: cell.task for cell in cells}.values()
        if missed := [_kind(task.learner) for task in tasks if misses_a_seed(task, on_moa=on_moa)]:
            cause = "MOA has no way to pass it on" if on_moa else "a plugin needs an option named seed"
            yield f"No seed reaches {_some(missed)}, so any draws there do not follow the seeds: {cause}."


def _out_of_reach(path: OptionPath, name: str, tasks: Sequence[EvaluationTask]) -> Iterator[str]:
    def reaches(task: EvaluationTask) -> bool:
        option = option_at(task, path)
        return option is not None and not option.help.startswith("Has no effect")

    missed = [task for task in tasks if not reaches(task)]
    if len(missed) == len(tasks):
        yield f"The option {name} reaches no {path[0] if len(path) > 1 else 'run'}: it has no effect, as in MOA."
    elif missed:
        parts = list(dict.fromkeys(value_at(task, path[:1]) for task in missed))
        inside = (f"{path[0]}.{way}" for part in parts for way in _ways_to(path[-1], part) if "." in way)
        advice = next((f" A part inside has one, as {way}." for way in inside if way != name), "")
        yield f"The option {name} does not reach {_some(map(_kind, parts))}.{advice}"


def _ways_to(keyword: str, part: Component) -> Iterator[str]:
    for option in part.options:
        if option.keyword == keyword:
            yield option.name
        elif isinstance(inner := part.values[option.keyword], Component):
            yield from (f"{option.name}.{way}" for way in _ways_to(keyword, inner))


def _common_settings(tasks: list[EvaluationTask]) -> EvaluationTask:
    first = tasks[0]
    shared = (
        key for key, value in first.values.items() if key not in _PARTS and all(t.values[key] == value for t in tasks)
    )
    return type(first)(**{key: first.values[key] for key in shared})


def _kind(part: Component) -> str:
    return str(part).partition(" ")[0]


def _labelled(label: str, names: list[str]) -> str:
    return f"{label}{'s' * (len(names) > 1)}: {_some(names)}."


def _some(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
