"""Chances, points and quantities on a page, checked by counting."""

import pytest

import rulelearn as rl
from rulelearn.report import sizes
from tests.report.test_page import page_of, written

ROWS = [(x, "late" if x > 7 or x == 2 else "early", 10 * (x > 5) + x % 2) for x in range(1, 11)]
HEADER = ":- model(version=2, defines=predicted_{0}/2, target={0}{1}).\n"
LIST = """:- ordered(predicted_y/2).
predicted_y(R, late) :- x(R, X), X > 7 with late=0.9.
predicted_y(R, early) :- x(R, X), X < 3 with late=0.4.
predicted_y(R, early) :- row(R) with late=0.05."""
CARD = """y_points(R, 0, -10) :- row(R).
y_points(R, 1, 30) :- x(R, X), X > 7.
y_points(R, 2, -5) :- x(R, X), X > 1.
y_points(R, 3, P) :- x(R, X), X <= 3, P = 20 * (3 - max(X, 2)).
predicted_y_score(R, S) :- row(R), S = sum { P, N : y_points(R, N, P) }.
probability_y(R, late, P) :- predicted_y_score(R, S), P = 1 / (1 + exp(-S / 10)).
probability_y(R, early, P) :- predicted_y_score(R, S), P = 1 / (1 + exp(S / 10)).
predicted_y(R, late) :- predicted_y_score(R, S), S > 0.
predicted_y(R, early) :- predicted_y_score(R, S), S <= 0."""
MEANS = """:- ordered(predicted_cost/2).
predicted_cost(R, 10) :- x(R, X), X > 5.
predicted_cost(R, 0) :- row(R)."""


@pytest.fixture
def table(tmp_path):
    return written(tmp_path / "t.csv", [("x", "y", "cost"), *ROWS])


@pytest.fixture
def curve(monkeypatch):
    drawn, draw = [], sizes.count_plot
    monkeypatch.setattr(sizes, "count_plot", lambda *given: drawn.extend(given[-1]) or draw(*given))
    return drawn


def model_of(table, rules, target="y", options=""):
    (path := table.with_suffix(".dl")).write_text(HEADER.format(target, options) + rules)
    return rl.load_model(path)


def test_a_list_has_its_chances_in_words_and_its_curves(table, curve):
    page = page_of(model_of(table, LIST), table)
    assert page.row("Else if x is below 3, then y is early; the chance of late is 40.0%")[2:] == ["2", "50.0%"]
    assert ["This model", f"{23.5 / 24:.3f}"] in [row[:2] for row in page.rows]
    assert "The first tenth holds 25.0%" in page.text
    assert dict(curve) == pytest.approx({0: 60, 1: 90, 2: 90, 3: 90})


def test_a_scorecard_is_shown_by_its_points(table, curve):
    page = page_of(model_of(table, CARD), table)
    assert page.row("If x is above 7, add 30")[2:] == ["3", "100.0%"]
    assert page.row("If x is above 1, take off 5")[2:] == ["9", "55.6%"]
    assert page.row("If x is at most 3, add 20 for each unit of x below 3, down to 2")[2:] == ["3", "33.3%"]
    assert "Every rule that fits counts. The higher the sum, the likelier is “late”." in page.text
    assert page.row("Always start from -10")[0] == "0"
    assert "Otherwise" not in page.text
    assert dict(curve) == pytest.approx({0: 60, 1: 90, 2: 90, 3: 90})


@pytest.mark.slow
@pytest.mark.parametrize("target", ["y", "cost"])
def test_a_learned_scorecard_is_known_for_one(tmp_path, target):
    rows = [(x, y if at % 11 else "late", cost + at / 99) for at, (x, y, cost) in enumerate(ROWS * 10)]
    table = written(tmp_path / "t.csv", [("x", "y", "cost"), *rows])
    page = page_of(rl.learn(rl.load(table), target=target, learner="scorecard", use=["x"]), table)
    assert page.row("Always start from")[2] == "100"
    assert "How many rules it needs" in page.text


def test_an_engine_scores_a_scorecard_alike(table):
    model = model_of(table, CARD)
    with rl.load(table, engine="duckdb::memory:") as kb:
        there, here = (rl.evaluate(each, model=model).scores["model"] for each in (kb, rl.load(table)))
    assert there.rules == here.rules
    assert there.probabilities.figures == pytest.approx(here.probabilities.figures)


def test_a_list_of_quantities_has_each_rules_mean_and_error(table, curve):
    page = page_of(model_of(table, MEANS, "cost", ", task=regress"), table)
    assert page.row("If x is above 5, then cost is 10")[2:] == ["5", "10.4", f"{0.4**0.5:.4g}"]
    spread = sum((cost - 5.5) ** 2 for *_, cost in ROWS)
    assert dict(curve) == pytest.approx({0: 0, 1: 1 - 3.2 / spread, 2: 1 - 5 / spread})
