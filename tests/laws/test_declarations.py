"""What holds for every registered component."""

import pytest

from moapy.options.component import Component
from moapy.options.kinds import Choice, Column, File, Flag, Float, Int, ListOf, Part, Text
from moapy.options.parser import parse
from moapy.options.registry import components

every_component = pytest.mark.parametrize("component", components(Component))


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
            return [
                "a.arff",
                r"C:\my data (old)\it's.arff",
                "odd) name.arff",
                "-dash.arff",
                "–dash.arff",
                "a;b#c>d.arff",
            ]
        case Column():
            return [3, "price", "house price (net)", "a, b", "-x"]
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
