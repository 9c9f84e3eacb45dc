from dataclasses import dataclass

import numpy as np
import pytest

from rulelearn.errors import SettingError
from rulelearn.learners.settings import describe, list_setting, parse_settings, setting


@dataclass(frozen=True)
class Sample:
    depth: int = setting(3, "how deep", least=1)
    rate: float = setting(0.5, "how fast", least=0, most=1)
    shuffle: bool = setting(True, "whether to shuffle")
    scale: str = setting("standard", "how to scale", choices=("standard", "none"))


def test_text_and_python_values_mean_the_same():
    expected = Sample(7, 1.0, False, "none")
    assert parse_settings(Sample, {"depth": "7", "rate": "1", "shuffle": "No", "scale": "none"}, "x") == expected
    assert parse_settings(Sample, {"depth": np.int64(7), "rate": 1, "shuffle": False, "scale": "none"}, "x") == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dept": 1}, "the x learner has no setting dept\n  did you mean depth?"),
        ({"zzz": 1}, "its settings are depth, rate, shuffle, scale"),
        ({"depth": "0"}, "depth takes a whole number of at least 1, not '0'"),
        ({"depth": 2.5}, "a whole number"),
        ({"depth": True}, "a whole number"),
        ({"depth": None}, "a whole number"),
        ({"rate": "nan"}, "rate takes a number from 0 to 1"),
        ({"rate": 10**400}, "rate takes a number from 0 to 1"),
        ({"shuffle": "maybe"}, "true or false"),
        ({"scale": "standart"}, "did you mean standard?"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(SettingError) as error:
        parse_settings(Sample, given, "x")
    assert message in str(error.value)


@dataclass(frozen=True)
class Lists:
    sizes: tuple[int, ...] = list_setting(0, "the layers", default=(8, 4), least=1)
    arcs: tuple[str, ...] = list_setting("", "the arcs")


def test_a_list_is_given_as_text_or_as_a_list():
    expected = Lists((3, 2), ("a->b", "b->c"))
    assert parse_settings(Lists, {"sizes": "3, 2", "arcs": "a->b,b->c"}, "x") == expected
    assert parse_settings(Lists, {"sizes": [3, 2], "arcs": [("a", "b"), "b->c"]}, "x") == expected
    assert parse_settings(Lists, {"sizes": 5, "arcs": ""}, "x") == Lists((5,), ())
    assert describe(Lists)["sizes"].written == "8,4"
    with pytest.raises(SettingError, match="each item of sizes takes a whole number of at least 1, not '0'"):
        parse_settings(Lists, {"sizes": "3,0"}, "x")


def test_fields_carry_their_help():
    assert describe(Sample)["rate"].help == "how fast"
