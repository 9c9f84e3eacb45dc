"""`linear`, against scikit-learn, NumPy and exact arithmetic."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge

import rulelearn as rl
from rulelearn.learners.linear.factorisation import Triangle, _reflect


def learn(frame, **settings):
    return rl.learn(rl.load(frame), target="y", learner="linear", **settings)


def predict(model, frame):
    return list(model.predict(rl.load(frame)).values())


def figures(model, name):
    return [float(each) for each in re.search(rf"% {name} +(\S+) +(\S+)\n", str(model)).groups()]


@pytest.fixture
def houses():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"area": random.normal(90, 20, 50), "age": random.normal(30, 9, 50)})
    frame["town"] = random.choice(["ayr", "bath", "New York"], 50, p=[0.6, 0.2, 0.2])
    return frame.assign(y=2 * frame.area - frame.age + 15 * (frame.town == "bath") + random.normal(0, 5, 50))


def test_predictions_standard_errors_and_r_squared_are_the_textbook_ones(houses):
    inputs = pd.get_dummies(houses.drop(columns="y"), dtype=float).drop(columns="town_ayr")
    peer, model = LinearRegression().fit(inputs, houses.y), learn(houses)
    assert predict(model, houses) == pytest.approx(peer.predict(inputs), rel=1e-11)
    assert f"R squared {peer.score(inputs, houses.y):.6f}" in str(model)
    design = np.column_stack([np.ones(50), inputs])
    variance = np.square(peer.predict(inputs) - houses.y).sum() / (50 - 5)
    errors = np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design)))
    names = ["intercept", "area", "age", 'town = "New York"', "town = bath"]
    for name, *expected in zip(names, [peer.intercept_, *peer.coef_], errors, strict=True):
        assert figures(model, name) == pytest.approx(expected, rel=1e-6)


def test_ridge_is_scikit_learns_on_standardised_numbers(houses):
    inputs, numeric = pd.get_dummies(houses.drop(columns="y"), dtype=float), ["area", "age"]
    inputs[numeric] /= inputs[numeric].std(ddof=0)
    expected = Ridge(alpha=7).fit(inputs, houses.y).predict(inputs)
    assert predict(learn(houses, ridge=7), houses) == pytest.approx(expected, rel=1e-10)


def test_an_exact_law_is_written_plainly_and_can_be_edited(tmp_path):
    frame = pd.DataFrame({"a": [1, 2, 4, 7, 9], "b": [3, 1, 4, 1, 5], "idle": [2, 7, 1, 8, 2]})
    text = str(learn(frame.assign(y=3 + 2 * frame.a - 0.5 * frame.b)))
    assert "Y = 3 + 2 * A - 0.5 * B." in text
    (tmp_path / "model.dl").write_text(text.replace("3 + 2 * A", "10 * A"))
    assert predict(rl.load_model(tmp_path / "model.dl"), frame) == list(10 * frame.a - 0.5 * frame.b)


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    frame = pd.DataFrame({f"x{power}": np.arange(0, 42, 2) ** power for power in range(1, 6)})
    text = str(learn(frame.assign(y=1 + frame.sum(axis=1))))
    slopes = [float(each) for each in re.findall(r"(\S+) \* X\d", text)]
    assert slopes == pytest.approx([1] * 5, rel=1e-7)


def test_the_later_of_collinear_columns_is_left_out(houses):
    wider = houses.assign(total=houses.area + houses.age + 1e6, shire=houses.town.str.upper(), same=4)
    wider["last"] = houses["last"] = np.sin(np.arange(50))
    model = learn(wider)
    assert re.search(r"% total +collinear", str(model))
    assert predict(model, houses) == pytest.approx(predict(learn(houses), houses), rel=1e-11)
    assert figures(model, "last") == figures(learn(houses), "last")


def test_missing_and_unseen_values_count_as_the_mean(houses):
    new = pd.DataFrame({"area": [None, houses.area.mean()], "age": [None, houses.age.mean()], "town": ["oz", None]})
    assert predict(learn(houses), new) == pytest.approx([houses.y.mean()] * 2)


def test_empty_cells_in_training(houses):
    houses.loc[:5, "area"], houses.loc[4:9, "town"], houses.loc[49, "y"] = None, None, None
    known = houses[:49]
    inputs = pd.get_dummies(known.drop(columns="y").fillna({"area": known.area.mean()}), dummy_na=True, dtype=float)
    expected = LinearRegression().fit(inputs, known.y).predict(inputs)
    assert predict(learn(houses), houses)[:49] == pytest.approx(expected)


def test_derived_predicates_are_inputs():
    kb = rl.load(pd.DataFrame({"x": [1, 2, 3, 5, 8, 9], "y": [1, 4, 9, 35, 74, 91]}))
    kb.add("square(R, S) :- x(R, X), S = X * X.  large(R) :- x(R, X), X > 4.")
    model = rl.learn(kb, target="y", learner="linear")
    assert predict(model, pd.DataFrame({"x": [4, 10]})) == pytest.approx([16, 110])


def test_rare_values_share_an_amount(monkeypatch):
    monkeypatch.setattr("rulelearn.learners.linear.terms.MOST_VALUES", 2)
    model = learn(pd.DataFrame({"c": list("aaabbcd"), "y": [1, 1, 1, 2, 2, 5, 7]}))
    assert predict(model, pd.DataFrame({"c": list("abcz")})) == pytest.approx([1, 2, 6, 6])


def test_a_table_wider_than_an_expression_may_be_deep():
    numbers = np.random.default_rng(0).normal(size=(8, 111))
    frame = pd.DataFrame(numbers, columns=["y", "part", "r", "7", *(f"x{each}" for each in range(107))])
    inputs = numbers[:, 1:] / numbers[:, 1:].std(axis=0)
    expected = Ridge(alpha=50).fit(inputs, frame.y).predict(inputs)
    assert predict(learn(frame, ridge=50), frame) == pytest.approx(expected)


def test_as_many_coefficients_as_rows_is_warned_of():
    frame = pd.DataFrame({"a": [1, 2, 4], "b": [3, 1, 4], "c": [2, 7, 1], "y": [5, 9, 2]})
    with pytest.warns(rl.RulelearnWarning, match="would fit any target"):
        assert predict(learn(frame), frame) == pytest.approx([5, 9, 2])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(houses, unit):
    scaled = houses.assign(area=houses.area * unit)
    assert predict(learn(scaled), scaled) == pytest.approx(predict(learn(houses), houses))


def test_too_many_coefficients_are_refused():
    frame = pd.DataFrame({f"c{each}": [f"v{row % 100}" for row in range(101)] for each in range(21)})
    with pytest.raises(rl.RulelearnError, match="2,080 coefficients"):
        learn(frame.assign(y=np.sin(np.arange(101))))


def test_the_triangle_is_lapacks_compiled_or_not():
    rows = np.random.default_rng(0).normal(size=(150, 5))
    triangle, plain, compiled = Triangle(5), np.zeros((5, 5)), np.zeros((5, 5))
    for block in np.split(rows.copy(), [3, 100]):
        triangle.absorb(block)
    assert np.abs(triangle.cells) == pytest.approx(np.abs(np.linalg.qr(rows, "r")))
    _reflect.uncompiled(plain, rows.copy(), np.empty(5))
    _reflect.compiled(compiled, rows.copy(), np.empty(5))
    assert (plain == compiled).all()
