"""Networks as a user meets them."""

import re

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import rulelearn as rl
from rulelearn.errors import LimitError, SettingError, TaskError

XOR = {"a": list("ffttfftt"), "b": list("ftftftft"), "y": list("nyynnyyn")}
BY_HAND = """:- model(version=1, learner=mlp, defines=predicted_y/2, target=y, rows=row, reads=[numeric(x)]).
predicted_y_scaled(x, 1, 2).
predicted_y_units(relu, cross_entropy).
predicted_y_number(1, y, 10, 2).
predicted_y_bias(1, 1, 1).
predicted_y_bias(2, 1, 0.5).
predicted_y_weight(1, 1, x, 3).
predicted_y_weight(2, 1, 1, -1).
"""


@pytest.fixture
def table(tmp_path):
    def load(columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        return rl.load(tmp_path / "t.csv")

    return load


def learn(kb, target="y", **settings):
    return rl.learn(kb, target=target, learner="mlp", **settings)


@pytest.mark.parametrize("loss", ["cross_entropy", "squared"])
def test_xor_is_learned_with_probabilities(table, loss):
    kb = table(XOR)
    shares = learn(kb, loss=loss, decay=0).probabilities(kb)
    assert all(shares[row][value] > 0.9 for row, value in enumerate(XOR["y"], 1))


def test_the_identity_network_invents_a_binary_code(table):
    inputs = {f"i{place}": row for place, row in enumerate(np.eye(8, dtype=int))}
    outputs = {f"o{place}": row for place, row in enumerate(np.eye(8, dtype=int))}
    settings = {"hidden": 3, "activation": "sigmoid", "loss": "squared", "rate": 0.05, "decay": 0, "scale": "none"}
    model = learn(table(inputs | outputs), "o0", also=list(outputs), epochs=1000, stopping="never", **settings)
    kb = table(inputs)
    kb.add(model)
    assert "8-3-8" in str(model)
    for name, column in outputs.items():
        assert dict(kb.query(f"predicted_{name}(R, V)")) == dict(enumerate(column, 1))
    codes = {str(kb.why(f"predicted_o0({row}, V)")).split("hidden layer 1:")[1] for row in range(1, 9)}
    assert len(codes) == 8


def test_a_vector_of_curves_is_fitted_in_its_own_units(table):
    x = np.linspace(-2, 2, 60)
    wanted = {"y": 1e6 + 100 * x**2, "z": np.sin(x) / 1000}
    model = learn(table({"x": x} | wanted), task="regress", also="z", decay=0)
    kb = table({"x": x})
    kb.add(model)
    for name, numbers in wanted.items():
        found = [number for _, number in sorted(kb.query(f"predicted_{name}(R, V)"))]
        assert np.std(found - numbers) < 0.1 * numbers.std()


def test_what_reveals_another_target_is_no_input(table):
    kb = table(XOR | {"z": [*"ppqqpqp", ""]})
    kb.add("leak(R) :- z(R, p).")
    text = str(learn(kb, also="z", epochs=1))
    assert "reads=[nominal(a), nominal(b)]" in text
    assert "from 7 rows" in text


def test_replacing_a_model_takes_its_other_predicates_away(table):
    kb = table(XOR)
    vector, single = learn(kb, also="b", epochs=1), learn(kb, epochs=1)
    kb.add(vector)
    assert len(kb.query("predicted_b(R, V)")) == 8
    kb.add(single)
    with pytest.raises(rl.RulelearnError, match="nothing defines predicted_b"):
        kb.query("predicted_b(R, V)")


def test_a_later_model_takes_a_column_over(table):
    kb = table(XOR)
    first, second = learn(kb, also="b", epochs=1), learn(kb, "a", also="b", epochs=1)
    for model in (first, second, learn(kb, epochs=1)):
        kb.add(model)
    assert "y = n" in str(kb.why("predicted_b(1, V)"))


def test_early_stopping_keeps_the_best_epoch(table):
    random = np.random.default_rng(0)
    kb = table({name: random.normal(size=100) for name in "abcde"} | {"y": random.choice(["p", "q"], 100)})
    settings = {"stopping": "held_out", "held_out": 0.3, "patience": 5}
    text = str(learn(kb, **settings))
    ended, kept = map(int, re.findall(r"epoch (\d+)", text))
    assert ended == kept + 5
    assert "on 30 held-out rows" in text
    assert text.split("\n\n")[-1] == str(learn(kb, epochs=kept, **settings)).split("\n\n")[-1]


def test_threads_do_not_change_the_model(table):
    random = np.random.default_rng(0)
    kb = table({f"x{each}": random.normal(size=700).round(2) for each in range(30)} | {"y": np.arange(700) % 3})
    with threadpool_limits(1):
        alone = str(learn(kb, epochs=2, batch=700))
    assert str(learn(kb, epochs=2, batch=700)) == alone


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"task": "regress", "optimiser": "sgd", "rate": 50}, TaskError, r"(?s)diverged.*--set rate=0.01"),
        ({"also": "xx"}, SettingError, "no column xx for the setting also"),
        ({"also": "c", "task": "regress"}, TaskError, "predicts numbers, and c is p"),
        ({"hidden": "2000,2000"}, LimitError, "weights, over 1,000,000"),
    ],
)
def test_what_cannot_be_learned_is_explained(table, settings, error, message):
    with pytest.raises(error, match=message):
        learn(table({"x": [1, 2, 3, 4], "c": list("pqpq"), "y": [2, 4, 7, 8]}), **settings)


def test_a_network_written_by_hand_computes_and_explains(table):
    kb = table({"x": [5, -9, ""], "unread": "pqp"})
    kb.add(BY_HAND)
    assert dict(kb.query("predicted_y(R, V)")) == {1: -3, 2: 11, 3: 9}
    why = str(kb.why("predicted_y(1, V)"))
    assert "x = 5: -12" in why
    assert "hidden layer 1: 7.00" in why


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("relu", "rellu", "no activation rellu"),
        ("1, 1, x, 3", "1, 1, w, 3", "no input w"),
        ("2, 1, 1, -1", "2, 1, 7, -1", "no unit 7"),
        ("2, 1, 1, -1", "1, 1, x, -1", "already given on line 7"),
        ("bias(2, 1", "bias(3, 1", "no layer 3"),
        ("number(1, y,", "number(1, z,", "no unit of this model gives the value of predicted_y/2"),
        ("number(1, y, 10, 2)", "class(1, y, p). predicted_y_class(2, y, q)", "do not match its units"),
    ],
)
def test_a_bad_edit_is_named(table, old, new, message):
    with pytest.raises(TaskError, match=message):
        table({"x": [1, 2]}).add(BY_HAND.replace(old, new))
