"""What holds for every registered component."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

import moapy
from moapy.core.block import Block
from moapy.core.workers import Workers
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.evaluation.regression import RegressionEvaluator
from moapy.learners.learner import LearnedModel, Learner, Regressor
from moapy.learners.semisupervised.wrapper import SemiSupervisedRegressor
from moapy.options.component import Component
from moapy.options.kinds import Choice, File, Flag, Float, Int, ListOf, Part, Text
from moapy.options.parser import parse
from moapy.options.registry import components
from moapy.streams.files import CsvFileStream, ParquetFileStream
from moapy.streams.stream import Stream
from tests.helpers import NO_STOPS, mixed_rows

ROWS = 3000
# Settings that reach more of a learner's code in a few thousand rows than its defaults do.
VARIANTS = [
    "trees.HoeffdingTree -g 20 -c 0.2 -t 0.3",
    "trees.HoeffdingTree -g 20 -t 1 -m 9000 -e 100 -l NB",
    "meta.OzaBag -s 3 -l (meta.OzaBag -s 2 -l (trees.HoeffdingTree -g 20 -t 0.3))",
    "meta.OzaBag -s 2 -l (trees.FIMTDD -g 25 -t 0.3 -h 1 -a 0 -y 20 -u 100)",
    "rules.AMRulesRegressor -U -g 20 -t 0.25 -H (PageHinkleyDM -l 2) -A (OddsRatioScore -t 0) -I MeritThreshold",
    "rules.meta.RandomAMRules -s 3 -p -V InverseErrorWeightedVoteMultiLabel -l (AMRulesMultiTargetRegressor -t 0.3)",
    "semisupervised.CoTrainingRegressor -l trees.FIMTDD -t 0.1",
]
LEARNERS = [learner() for learner in components(Learner)] + [parse(text, Learner) for text in VARIANTS]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=str)
every_evaluator = pytest.mark.parametrize("evaluator", [evaluator() for evaluator in components(Evaluator)], ids=str)
every_component = pytest.mark.parametrize("component", components(Component))
every_stream = pytest.mark.parametrize("stream", components(Stream))


def predicts_numbers(component):
    innermost = [part for part in component.walk() if isinstance(part, Learner | Evaluator)][-1]
    return isinstance(innermost, Regressor | RegressionEvaluator)


def rows_for(component, count=ROWS):
    return mixed_rows(count, classes=0 if predicts_numbers(component) else 3)


def with_gaps(block):
    random = np.random.default_rng(1)
    inputs, targets = block.inputs.copy(), block.targets.copy()
    inputs[random.random(inputs.shape) < 0.03] = np.nan
    inputs[random.random(len(block)) < 0.01, 1] = np.inf
    targets[random.random(len(block)) < 0.05] = np.nan
    return Block(inputs, targets, random.choice([0.0, 0.3, 1.0, 1.0, 2.0], len(block)))


def in_blocks(block, size, work):
    """Join what `work(part, stops)` returns for each part, with a stop every 250 rows."""
    stops = np.arange(250, len(block) + 1, 250)
    parts = [
        work(block[start : start + size], stops[(start < stops) & (stops <= start + size)] - start)
        for start in range(0, len(block), size)
    ]
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def prequential(learner, header, block, size=ROWS, threads=1):
    with closing(Workers(threads)) as workers:
        driver = learner.driver(header, 1, workers)
        return in_blocks(block, size, lambda part, stops: driver.run(part, stops, test=True, train=True))


@every_learner
@pytest.mark.parametrize(("size", "threads"), [(7, 1), (1000, 3)])
def test_a_learners_result_depends_on_neither_block_size_nor_threads(learner, size, threads):
    header, block = rows_for(learner)
    block = with_gaps(block)
    expected = prequential(learner, header, block)
    for found, wanted in zip(prequential(learner, header, block, size, threads), expected, strict=True):
        assert_array_equal(found, wanted)


@every_learner
def test_predicting_changes_nothing_and_one_row_at_a_time_gives_the_same(learner):
    header, block = rows_for(learner, 1000)
    block = with_gaps(block)
    expected_votes, expected_measurements = prequential(learner, header, block)
    model = learner.build(header, 1)
    votes, measurements = np.empty_like(expected_votes), np.empty(len(learner.measurements()))
    for row in range(len(block)):
        model.predict(block.inputs[row - 1], votes[row])
        model.predict(block.inputs[row], votes[row])
        model.measure(measurements)
        model.train(block.inputs[row], block.targets[row], block.weights[row])
    model.measure(measurements)
    assert_array_equal(votes, expected_votes)
    assert_array_equal(measurements, expected_measurements[-1])


@every_learner
def test_training_alone_makes_the_same_model(learner):
    header, block = rows_for(learner)
    found = []
    for test in (True, False):
        driver = learner.driver(header, 1, Workers(1))
        driver.run(block[:2000], NO_STOPS, test=test, train=True)
        found.append(driver.run(block[2000:], NO_STOPS, test=True, train=False)[0])
    assert_array_equal(*found)


@every_learner
def test_missing_values_do_no_harm(learner):
    header, block = rows_for(learner)
    damaged = replace(with_gaps(block), weights=block.weights)
    clean, votes = (prequential(learner, header, rows)[0][ROWS // 2 :] for rows in (block, damaged))
    truth = block.targets[ROWS // 2 :]
    assert np.isfinite(votes).all()
    if header.classes:
        assert np.mean(votes.argmax(1) == truth) > np.mean(clean.argmax(1) == truth) - 0.08
    else:
        assert np.abs(votes[:, 0] - truth).mean() < np.abs(clean[:, 0] - truth).mean() + 0.2 * truth.std()


@every_learner
def test_a_row_with_no_target_or_no_weight_teaches_nothing(learner):
    header, block = rows_for(learner)
    block = with_gaps(block)
    taught = (block.weights > 0) & (~np.isnan(block.targets) | isinstance(learner, SemiSupervisedRegressor))
    only_those = Block(block.inputs[taught], block.targets[taught], block.weights[taught])
    assert_array_equal(prequential(learner, header, block)[0][taught], prequential(learner, header, only_those)[0])


@every_learner
@pytest.mark.parametrize("rows", [0, ROWS])
def test_a_model_describes_itself_by_the_names_in_its_header(learner, rows):
    header, block = rows_for(learner)
    driver = learner.driver(header, 1, Workers(1))
    driver.run(with_gaps(block)[:rows], NO_STOPS, test=False, train=True)
    text = str(LearnedModel(learner, driver.model, header))
    assert any(name in text for name in header.target.labels or ["y = "])
    assert "nan" not in text


@every_evaluator
@pytest.mark.parametrize("damage", [lambda block: block, with_gaps], ids=["plain", "gaps"])
def test_an_evaluators_result_depends_on_neither_block_size_nor_sampling(evaluator, damage):
    header, block = rows_for(evaluator)
    evaluator = evaluator.replace(**{option.keyword: True for option in evaluator.options if isinstance(option, Flag)})
    evaluator = evaluator.replace(width=40) if "width" in evaluator.values else evaluator
    block = damage(block)

    def scores(size):
        scorer = Scorer(evaluator, header)
        votes = lambda part: np.nan_to_num(part.inputs[:, : header.vote_count], posinf=0)  # noqa: E731
        return in_blocks(block, size, lambda part, stops: [scorer.score(part, votes(part), stops)])[0]

    assert_array_equal(scores(ROWS), scores(1))
    assert np.isfinite(scores(ROWS)[:, :5]).all()


def ready(stream):
    if stream in (CsvFileStream, ParquetFileStream):
        table = pa.table({"x": np.random.default_rng(0).random(1000), "y": ["a", "b"] * 500})
        (pyarrow.csv.write_csv if stream is CsvFileStream else pyarrow.parquet.write_table)(table, "table")
        return stream(file="table")
    return stream(file=moapy.sample_path("random_tree")) if hasattr(stream, "file") else stream()


@every_stream
def test_a_restarted_stream_repeats_whatever_the_block_size(stream):
    passes = []
    for size in (1000, 7):
        with closing(ready(stream).open()) as source:
            blocks = [source.read(min(size, 1000 - start)) for start in range(0, 1000, size)]
        passes.append(np.vstack([np.column_stack([b.inputs, b.targets, b.weights]) for b in blocks]))
    assert len(passes[0]) == 1000
    assert len(np.unique(passes[0], axis=0)) > 1
    assert_array_equal(*passes)


def other_values(option):
    match option:
        case Flag():
            return [True]
        case Int() | Float():
            values = (option.default + 1, option.default - 1, option.default / 3 if isinstance(option, Float) else 7)
            return [value for value in values if option.low <= value <= option.high]
        case Choice():
            return option.labels
        case File():
            return ["a.arff", r"C:\my data (old)\it's.arff", "odd) name.arff", "-dash.arff", "a;b#c>d.arff"]
        case Text():
            return ["d/M/yyyy H:mm"]
        case ListOf():
            return [tuple(other_values(option.item))]
        case Part():
            return [part() for part in components(option.role)]
    raise AssertionError(f"no values to try for {option}")


@every_component
def test_the_canonical_string_parses_back_to_itself(component):
    role = next(base for base in component.__mro__ if vars(base).get("_states_role"))
    assert parse(str(component()), role) == component()
    for option in filter(lambda option: option.canonical, component.options):
        for value in other_values(option):
            changed = component(**{option.keyword: value})
            parsed = parse(str(changed), role)
            assert parsed.values == changed.values
            assert str(parsed) == str(changed)


@every_component
def test_a_declaration_is_complete(component):
    assert component.summary().endswith(".")
    assert len({option.letter for option in component.options}) == len(component.options)
    for option in component.options:
        assert option.help.endswith(".")
        assert option.checked(option.default) == option.default
