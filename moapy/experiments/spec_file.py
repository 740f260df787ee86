"""Specs as TOML files. docs/experiments.md describes the format."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from moapy.core.errors import DataError, MoapyError, shorten
from moapy.experiments.grid import MOST_RUNS, Grid, OptionPath, option_at, option_name, value_at
from moapy.experiments.spec import HIGHER, LAST, LOWER, MEAN, WHOLE, MoaLearner, Spec, with_a_curve
from moapy.experiments.store import MOA, MOAPY
from moapy.learners.seeds import AddedSeed
from moapy.options.component import Component
from moapy.options.errors import MoaOnlyError, TaskError, nearest
from moapy.options.kinds import JAVA_INT_MAX, Flag, Option, path_of
from moapy.options.parser import parse_value
from moapy.streams.file_names import names_a_file, stream_for
from moapy.tasks.task import parse_task

_LISTS: dict[str, OptionPath] = {"learners": ("learner",), "streams": ("stream",)}
_CHOICES = {"engine": (MOAPY, MOA), "summary": (WHOLE, LAST, MEAN), "better": ("", HIGHER, LOWER)}
_KEYS = ("task", *_LISTS, "options", "seeds", "measure", *_CHOICES)
_MOST_BYTES = 10_000_000


def read_spec(path: Path) -> Spec:
    """Files in the spec are found from its own folder."""
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    try:
        if len(content) > _MOST_BYTES:
            raise MoapyError(f"it is longer than {_MOST_BYTES:,} bytes, so it is no spec")
        return parse_spec(content.decode("utf-8-sig"), path.absolute().parent)
    except UnicodeDecodeError:
        raise DataError(path, None, "a spec must be saved as UTF-8 text") from None
    except MoapyError as error:
        raise DataError(path, None, str(error)) from None


def parse_spec(text: str, folder: Path) -> Spec:
    try:
        given = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = ". Put a path with backslashes in 'single quotes'" * ("\\" in text)
        raise MoapyError(f"this is not valid TOML: {error}{advice}") from None
    if not given:
        raise MoapyError(f"the spec is empty. It can have {', '.join(_KEYS)}")
    for key in given:
        if key not in _KEYS:
            advice = f"Did you mean {guess}?" if (guess := nearest(key, _KEYS)) else f"It has {', '.join(_KEYS)}."
            raise MoapyError(f"a spec has no key '{shorten(key)}'. {advice}")
    chosen = {key: _one_of(key, given.get(key, allowed[0]), allowed) for key, allowed in _CHOICES.items()}
    with _under("task"):
        task = _located(with_a_curve(parse_task(_text(given.get("task", "EvaluatePrequential")))), folder)
    grid, names = Grid(task), dict[str, str]()
    for key, path in _LISTS.items():
        if key in given:
            with _under(key):
                entries = given[key] if isinstance(given[key], dict) else dict(enumerate(_listed(given[key])))
                option = getattr(type(task), path[0])
                parts = {
                    name: _located(_part(_text(entry), option, chosen["engine"], folder), folder)
                    for name, entry in entries.items()
                }
                grid = _swept(grid, path, _listed(list(parts.values())))
                names |= {str(part): name for name, part in parts.items() if isinstance(name, str)}
    with _under("options"):
        lists = dict(_flattened(given.get("options", {}), ()))
    for words in sorted(lists, key=len):
        with _under(f"options.{'.'.join(words)}"):
            path, option = _resolved(grid, words)
            grid = _swept(grid, path, [_value(entry, option, folder) for entry in _listed(lists[words])])
    with _under("seeds"):
        seeds = _seeds(given.get("seeds", 1))
    with _under("measure"):
        measure = _text(given.get("measure", ""))
    return Spec(grid, seeds, measure=measure, names=names, overridden=tuple(_overridden(task, grid)), **chosen)


def spec_text(spec: Spec, folder: Path | None = None) -> str:
    """Files inside the folder are named from there."""

    def shown(value: Any, option: Option[Any] | None = None) -> Any:
        if isinstance(value, Component):
            value = value.with_files(lambda _, file: _relative(path_of(file).absolute(), folder))
        return value if isinstance(value, int | float) else option.format(value) if option else str(value)

    task = spec.grid.task
    written: dict[str, Any] = {
        "task": shown(task.replace(**{path[0]: getattr(type(task), path[0]).default for path in _LISTS.values()}))
    }
    for key, path in _LISTS.items():
        parts = spec.grid.sweeps.get(path, (value_at(task, path),))
        entries = [shown(part, option_at(task, path)) for part in parts]
        names = [spec.names.get(str(part), str(part)) for part in parts]
        written[key] = dict(zip(names, entries, strict=True)) if spec.names.keys() & map(str, parts) else entries
    counted = spec.seeds == tuple(range(1, len(spec.seeds) + 1))
    written["seeds"] = len(spec.seeds) if counted else list(spec.seeds)
    written |= {key: getattr(spec, key) for key in ("measure", *_CHOICES) if getattr(spec, key)}
    for path, values in spec.grid.sweeps.items():
        if (owner := spec.grid.having(path)) and path not in _LISTS.values():
            entries = [shown(value, option_at(owner, path)) for value in values]
            written.setdefault("options", {})[option_name(owner, path)] = entries
    return tomli_w.dumps(written)


def sweep_names(grid: Grid) -> dict[OptionPath, str]:
    """Return a word for the items of each list."""
    words = {path: key for key, path in _LISTS.items()}
    owners = ((path, grid.having(path)) for path in grid.sweeps)
    return {
        path: words.get(path) or f"of {option_name(task, path).rpartition('.')[2]}" for path, task in owners if task
    }


def _overridden(task: Component, grid: Grid) -> Iterator[str]:
    for key, path in _LISTS.items():
        own = value_at(task, path)
        if own != getattr(type(task), path[0]).default and own not in grid.sweeps.get(path, (own,)):
            yield f"The task's own {path[0]}, {own}, is not run, and its options reach none of the {key}."


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except MoaOnlyError as error:
        advice = 'Only a learner may be left to MOA, in learners, with engine = "moa"'
        raise MoapyError(f"{key}: {error.fact}. {advice}") from None
    except MoapyError as error:
        raise MoapyError(f"{key}: {error}") from None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise MoapyError(f"expected text in quotes, found {shorten(str(value))}")
    return value


def _listed(value: object) -> list[Any]:
    if value == []:
        raise MoapyError("the list is empty")
    return value if isinstance(value, list) else [value]


def _one_of(key: str, value: object, allowed: tuple[str, ...]) -> str:
    if (word := str(value).lower()) not in allowed:
        raise MoapyError(f"{key} is {' or '.join(filter(None, allowed))}, not '{shorten(str(value))}'")
    return word


def _seeds(value: Any) -> tuple[int, ...]:
    if type(value) is int and 1 <= value <= MOST_RUNS:
        return tuple(range(1, value + 1))
    if isinstance(value, list) and all(type(seed) is int and abs(seed) <= JAVA_INT_MAX for seed in _listed(value)):
        return tuple(dict.fromkeys(value))
    raise MoapyError(
        f"expected a count from 1 to {MOST_RUNS:,} or a list of whole numbers, found {shorten(repr(value))}"
    )


def _part(text: str, option: Option[Any], engine: str, folder: Path) -> Component:
    if option.keyword == "stream" and names_a_file(text, folder):
        return stream_for(str(folder / path_of(text)))
    try:
        return parse_value(text, option)
    except MoaOnlyError:
        if engine == MOA and option.keyword == "learner":
            return MoaLearner(text=text)
        raise


def _value(entry: object, option: Option[Any], folder: Path) -> Any:
    if isinstance(option, Flag):
        return option.checked(entry)
    value = parse_value(str(entry), option)
    return _located(value, folder) if isinstance(value, Component) else value


def _located(component: Any, folder: Path) -> Any:
    return component.with_files(lambda _, file: str(folder / path_of(file)))


def _relative(path: Path, folder: Path | None) -> str:
    return path.relative_to(folder).as_posix() if folder and path.is_relative_to(folder) else str(path)


def _swept(grid: Grid, path: OptionPath, values: list[Any]) -> Grid:
    if path in grid.sweeps:
        raise MoapyError("this option has a list already")
    task = grid.task.with_value(path, values[0]) if option_at(grid.task, path) else grid.task
    return replace(grid, task=task, sweeps={**grid.sweeps, path: tuple(values)})


def _flattened(table: object, words: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(table, Mapping):
        for key, value in table.items():
            yield from _flattened(value, (*words, *(word.strip().lstrip("-") for word in key.split("."))))
    elif words:
        yield words, table
    else:
        raise MoapyError('expected a table, with lines such as "learner.gracePeriod" = [50, 200]')


def _resolved(grid: Grid, words: tuple[str, ...]) -> tuple[OptionPath, Option[Any]]:
    """Find the option that these letters or names lead to, in any of the grid's parts."""
    path: OptionPath = ()
    for word in words:
        tasks = (task for task in grid.down_to(path) if not path or option_at(task, path))
        parts = (part for task in tasks if not isinstance(part := value_at(task, path), MoaLearner))
        options = [option for part in parts for option in getattr(part, "options", ())]
        matches = {option.keyword: option for option in options if word in (option.name, option.letter, option.keyword)}
        if len(matches) > 1:  # a letter means what it does in MOA
            matches = {keyword: option for keyword, option in matches.items() if not isinstance(option, AddedSeed)}
        if len(matches) > 1:
            raise TaskError(f"{word} could be {' or '.join(option.name for option in matches.values())}")
        if not matches:
            guess = nearest(word, (option.name for option in options))
            advice = f" Did you mean {guess}?" if guess else " A learner's option is written learner.NAME." * (not path)
            raise TaskError(f"{'no part there has an' if path else 'the task has no'} option {shorten(word)}.{advice}")
        (option,) = matches.values()
        path = (*path, option.keyword)
    return path, option
