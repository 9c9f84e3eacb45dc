"""Classes or quantities, and weights, for every learner."""

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.errors import RulelearnWarning, SettingError, TaskError
from rulelearn.learners.registry import LEARNERS
from rulelearn.learning.computed_models import has_probabilities
from rulelearn.learning.driver import learn
from tests.tasks.tables import csv_text, knowledge_of

OF_COLUMNS = [name for name, each in LEARNERS.items() if each.fit_table or each.fit_numbers]
QUICK = {"hmm": {"observe": "x"}, "genetic": {"p": 4}}


def table(folder, target):
    return knowledge_of(folder, things=csv_text(x=["pq"[row % 2] for row in range(len(target))], y=target))


@pytest.mark.parametrize("learner", OF_COLUMNS)
def test_a_quantity_is_taken_as_one_or_refused(tmp_path, learner):
    knowledge, method = table(tmp_path, [0.5, 1.5, 2.5, 4] * 2), LEARNERS[learner]

    def learned(**task):
        return learn(knowledge, target="y", learner=learner, settings={**QUICK.get(learner, {}), **task})

    if method.fit_numbers:
        assert learned().header.regresses
    else:
        with pytest.raises(TaskError, match="y is a quantity") as refusal:
            learned()
        assert "tree" in refusal.value.hint
    if method.fit_table:
        model = learned(task="classify")
        assert not model.header.regresses
        assert has_probabilities(model) == method.has_probabilities
    else:
        with pytest.raises(SettingError, match="only quantities"):
            learned(task="classify")


@pytest.mark.parametrize(
    ("target", "regresses"),
    [
        ([0, 1, 1, 0], False),
        ([1, 2, 3, 4, 5], False),
        ([200, 404, 500] * 2, False),
        ([f"c{each % 20}" for each in range(40)], False),
        ([1200, 340, 5100, 900], True),
        ([*range(11)] * 2, True),
        ([0.5, 1, 1, 0.5], True),
    ],
)
def test_only_a_few_whole_codes_are_classes(tmp_path, target, regresses):
    assert learn(table(tmp_path, target), target="y", learner="majority").header.regresses == regresses


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1], "row 2 is -1"),
        ([1, 1, np.nan], "row 3 is nan"),
        ([np.inf, 1, 1], "row 1 is inf"),
        ([0, 0, 0], "every weight is zero"),
        ([1, 1], "there are 3 rows"),
        ([1e308, 1e308, 1], "add up to"),
    ],
)
def test_bad_weights_are_refused(tmp_path, weights, message):
    with pytest.raises(TaskError, match=message):
        learn(table(tmp_path, "aba"), target="y", learner="tree", weights=np.array(weights, float))


def test_a_learner_that_takes_no_weights_names_those_that_do(tmp_path):
    with pytest.raises(SettingError, match="takes no weights") as refusal:
        learn(table(tmp_path, "aba"), target="y", learner="knn", weights=np.ones(3))
    assert "tree" in refusal.value.hint


def test_weights_that_add_up_to_one_are_pointed_out(tmp_path):
    with pytest.warns(RulelearnWarning, match="4 rows count as 1"):
        learn(table(tmp_path, "abab"), target="y", learner="tree", weights=np.full(4, 0.25))


def test_an_infinity_in_a_short_column_does_not_make_its_numbers_classes(tmp_path):
    (tmp_path / "short.csv").write_text("x,y\n1,2.5\n2,inf\n3,4.5\n")
    with pytest.raises(rl.RulelearnError, match="predicts numbers, and y is inf"):
        rl.learn(rl.load(tmp_path / "short.csv"), target="y")


@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")
@pytest.mark.parametrize("learner", ["rules", "tree"])
def test_a_quantity_that_a_rule_has_exactly_is_not_rounded(tmp_path, learner):
    (tmp_path / "fees.csv").write_text(
        "seats,fee\n" + "".join(f"{n // 4},{12.5 if n < 40 else 9000.25}\n" for n in range(80))
    )
    kb = rl.load(tmp_path / "fees.csv")
    assert set(rl.learn(kb, target="fee", learner=learner).predict(kb).values()) == {12.5, 9000.25}
