"""A task with lists of values for some of its options."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from moapy.learners.learner import Learner
from moapy.learners.seeds import AddedSeed
from moapy.options.component import Component
from moapy.options.errors import TaskError
from moapy.options.kinds import JAVA_INT_MAX, Int, Option
from moapy.tasks.task import Task

C = TypeVar("C", bound=Component)
OptionPath = tuple[str, ...]
"""The keywords that lead to an option, through nested parts."""
Choices = dict[OptionPath, Any]
MOST_RUNS = 200_000
_SEED = re.compile("seed|random_state", re.IGNORECASE)
_SEEDS_OF_A_CONCEPT = ("modelRandomSeed", "treeRandomSeed")


@dataclass(frozen=True)
class Grid:
    task: Task
    sweeps: Mapping[OptionPath, tuple[Any, ...]] = field(default_factory=dict)

    def cells(self, most: int) -> dict[Task, Choices]:
        """Return every combination, with the values that made it. An option is swept only in parts that have it."""
        cells: dict[Task, Choices] = {self.task: {}}
        for path in sorted(self.sweeps, key=len):
            before, cells = cells, {}
            for task, choices in before.items():
                if option_at(task, path) is None:
                    cells.setdefault(task, choices)
                else:
                    for value in self.sweeps[path]:
                        cells.setdefault(task.with_value(path, value), {**choices, path: value})
                if len(cells) > most:
                    raise TaskError(f"the lists make more than {most:,} runs")
        return cells

    def down_to(self, path: OptionPath) -> Iterable[Task]:
        """Return the combinations of just the lists on the way to this option."""
        return Grid(self.task, {own: each for own, each in self.sweeps.items() if own == path[: len(own)]}).cells(
            MOST_RUNS
        )

    def having(self, path: OptionPath) -> Task | None:
        return next((task for task in self.down_to(path[:-1]) if option_at(task, path)), None)


def value_at(component: Component, path: OptionPath) -> Any:
    return value_at(component.values[path[0]], path[1:]) if path else component


def option_at(component: Component, path: OptionPath) -> Option[Any] | None:
    with suppress(KeyError, AttributeError):
        return {option.keyword: option for option in value_at(component, path[:-1]).options}[path[-1]]
    return None


def option_name(task: Task, path: OptionPath) -> str:
    options = (option_at(task, path[:length]) for length in range(1, len(path) + 1))
    return ".".join(option.name for option in options if option)


def seeded(component: C, seed: int) -> C:
    """Add `seed - 1` to each seed that MOA knows: seed 1 is the task as written, and parts stay unlike."""
    return component.replace(**dict(_new_seeds(component, seed))) if seed != 1 else component


def shifted(own_seed: int, seed: int) -> int:
    return (own_seed + seed + JAVA_INT_MAX) % 2**32 - JAVA_INT_MAX - 1


def _new_seeds(component: Component, seed: int) -> Iterator[tuple[str, Any]]:
    def follows(part: object) -> bool:  # a learner seeds its own parts
        return isinstance(part, Learner if isinstance(component, Learner) else Component)

    for option in component.options:
        value = component.values[option.keyword]
        if follows(value):
            yield option.keyword, seeded(value, seed)
        elif isinstance(value, tuple) and all(map(follows, value)):
            yield option.keyword, tuple(seeded(item, seed) for item in value)
        elif _is_a_seed(option):
            yield option.keyword, shifted(value, seed)


def _is_a_seed(option: Option[Any]) -> bool:
    has_effect = isinstance(option, Int) and option.in_panel and not isinstance(option, AddedSeed)
    return has_effect and bool(_SEED.search(option.name)) and option.name not in _SEEDS_OF_A_CONCEPT
