"""Learning across the links of generated databases."""

import datetime
import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.features.aggregates.selection import sample_of
from rulelearn.search.budget import Run
from tests.features.database.leagues import write_league
from tests.features.database.shops import PLANTED, of_kind, spend, write_shop

QUICK = {"use": ["plan", "tickets"], "target": "label"}


def agreement(model, source, truth):
    predicted = model.predict(source)
    return sum((predicted[key] == "yes") == value for key, value in truth.items()) / len(truth)


@pytest.fixture(scope="module")
def callers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    truth = write_shop(folder, 120, lambda customer: sum(each.channel == "phone" for each in customer.tickets) >= 2)
    return rl.load(folder), truth


@pytest.fixture
def visits():
    """Whoever leaves makes a farewell visit in September. Half of them also complained in March."""
    people = pd.DataFrame({"id": range(1, 81), "asked": ["2025-06-30", "2025-05-31"] * 40})
    people["left"] = ["yes" if each <= 40 else "no" for each in people.id]
    rows = [(each, "2025-09-01", "farewell") for each in range(1, 41)]
    rows += [(each, "2025-03-01", "complaint") for each in range(1, 21)]
    rows += [(each, "2025-03-01", "routine") for each in range(21, 81)]
    return {"people": people, "visits": pd.DataFrame(rows, columns=["people_id", "day", "kind"])}


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_rule_is_found_under_noise(tmp_path, name):
    write_shop(tmp_path / "train", 2000, PLANTED[name], seed=1, noise=0.03)
    truth = write_shop(tmp_path / "test", 500, PLANTED[name], seed=2)
    model = rl.learn(rl.load(tmp_path / "train"), target="label")
    assert agreement(model, tmp_path / "test", truth) >= 0.98
    assert str(model).count(":-") - 2 <= 8


@pytest.mark.parametrize("learner", ["rules", "tree", "naive_bayes", pytest.param("knn", marks=pytest.mark.slow)])
def test_each_learner_gets_the_helpers(callers, learner):
    shop, truth = callers
    model = rl.learn(shop, learner=learner, **QUICK)
    assert "number_of_phone_tickets(R, N) :-" in str(model)
    assert agreement(model, shop, truth) >= 0.95


def test_a_rule_about_linked_rows_serves_as_a_column_does(tmp_path):
    def label(customer):
        return any((each.total or 0) > 200 and each.category == "toys" for each in customer.orders)

    truth, shop = write_shop(tmp_path, 150, label), rl.load(tmp_path)
    shop.add("treat(O) :- orders_total(O, T), T > 200, orders_category(O, toys).")
    shop.add("doomed(O) :- orders_customer_id(O, C), customers_label(C, yes).")
    model = rl.learn(shop, target="label", use=["treat", "orders.category"])
    assert "has_treat_order(R) :- orders_customer_id(Order, R), treat(Order)." in str(model)
    assert agreement(model, tmp_path, truth) == 1
    unaided = str(rl.learn(shop, target="label", learner="naive_bayes", ignore=["treat", "items", "returns"]))
    assert "doomed" not in unaided
    assert "treat" not in unaided
    assert "treat(Order)" in str(rl.learn(shop, target="label", use=["treat"], as_of="2025-12-31"))


def test_a_rule_about_orders_says_nothing_of_the_customer_with_the_same_number():
    people = pd.DataFrame({"id": range(40), "left": ["yes", "no"] * 20})
    kb = rl.load({"people": people, "orders": pd.DataFrame({"id": range(40), "people_id": 7, "total": [9, 1] * 20})})
    kb.add("dear(O) :- orders_total(O, 9).")
    assert "dear" not in str(rl.learn(kb, target="left"))


def test_an_unused_helper_is_dropped(callers):
    assert "tickets" not in str(rl.learn(callers[0], learner="tree", max_depth=0, **QUICK))


@pytest.mark.parametrize("ignored", ["tickets", "tickets.channel", "tickets_channel", "tickets.customer_id"])
def test_what_is_ignored_is_not_read(callers, ignored):
    assert "tickets_channel" not in str(rl.learn(callers[0], ignore=ignored, **QUICK))


@pytest.mark.slow
def test_a_regression_finds_a_filtered_sum(tmp_path):
    truth = write_shop(tmp_path, 150, lambda customer: round(3 + 2 * spend(of_kind(customer, "toys")), 2))
    model = rl.learn(rl.load(tmp_path), target="label", learner="linear", use=["orders.total", "orders.category"])
    assert model.predict(tmp_path) == pytest.approx(truth, rel=0.01, abs=1)


def test_the_target_is_not_read_in_other_rows():
    draw = random.Random(0)
    fates = [draw.choice(["yes", "no"]) for _ in range(40)]
    people = pd.DataFrame({"id": range(200), "team_id": [each % 40 for each in range(200)], "left": fates * 5})
    kb = rl.load({"people": people, "teams": pd.DataFrame({"id": range(40), "floor": 1})})
    assert "people_left" not in str(rl.learn(kb, target="left"))


@pytest.mark.parametrize("as_of", ["2025-06-30", datetime.date(2025, 3, 1), "asked"])
def test_nothing_is_learned_from_later_rows(visits, as_of):
    kb = rl.load(visits)
    kb.add(seer := rl.learn(kb, target="left", as_of="2030-01-01"))
    assert list(seer.predict(kb).values()).count("yes") == 40
    model = rl.learn(kb, target="left", as_of=as_of)
    assert [key for key, value in model.predict(kb).items() if value == "yes"] == list(range(1, 21))
    late = visits["visits"].assign(day="2025-07-01")
    assert len(set(model.predict({**visits, "visits": late}).values())) == 1


@pytest.mark.slow
def test_evaluation_honours_the_as_of(visits):
    kb = rl.load(visits)
    seen, hidden = (rl.evaluate(kb, target="left", folds=2, as_of=each) for each in ("2030-01-01", "2025-06-30"))
    assert (seen.scores["rules"].error, hidden.scores["rules"].error) == (0, 0.25)


@pytest.mark.parametrize(
    ("as_of", "message"),
    [("2025-13-01", "takes a date"), ("askd", "takes a date"), ("id", "needs dates"), ("left", "is the target")],
)
def test_a_wrong_as_of_is_refused(visits, as_of, message):
    with pytest.raises(rl.RulelearnError, match=message):
        rl.learn(rl.load(visits), target="left", as_of=as_of)


def test_an_as_of_that_hides_nothing_is_said(visits):
    with pytest.raises(rl.RulelearnError, match="nothing to hide"):
        rl.learn(rl.load(visits["people"]), target="left", as_of="2025-06-30")


def test_an_as_of_before_every_linked_row_draws_a_warning(tmp_path):
    (tmp_path / "customers.csv").write_text("id,left\n1,yes\n2,no\n")
    (tmp_path / "orders.csv").write_text("customer_id,placed\n1,2025-03-01\n2,2025-02-01\n")
    with pytest.warns(rl.RulelearnWarning, match="hides every linked row that has a date: the first is of 2025-02-01"):
        rl.learn(rl.load(tmp_path), target="left", as_of="2015-06-30")


@pytest.mark.parametrize("learner", ["rules", pytest.param("scorecard", marks=pytest.mark.slow)])
def test_recent_form_is_read_through_a_parent(tmp_path, learner):
    for seed in (0, 1):
        (tmp_path / str(seed)).mkdir()
        write_league(tmp_path / str(seed), seed, matches=100)
    model = rl.learn(rl.load(tmp_path / "0"), target="entries.won", learner=learner, ignore=["fines", "players.born"])
    rows = [line.split(",") for line in (tmp_path / "1/entries.csv").read_text().split()[1:]]
    predicted = model.predict(rl.load(tmp_path / "1"))
    assert "latest(" in str(model)
    assert sum(predicted[int(row[0])] == row[-1] for row in rows) > 0.8 * len(rows)


def test_a_lone_table_gains_the_parts_of_its_dates(tmp_path):
    draw, lines = random.Random(0), ["placed,sent,late"]
    for _ in range(300):
        placed, wait = date(2024, 1, 1) + timedelta(draw.randrange(300)), draw.randrange(10)
        lines.append(f"{placed},{placed + timedelta(wait)},{'yes' if placed.isoweekday() > 5 or wait > 6 else 'no'}")
    (tmp_path / "parcels.csv").write_text("\n".join(lines))
    model = rl.learn(parcels := rl.load(tmp_path / "parcels.csv"), target="late")
    assert "weekday(" in str(model)
    assert list(model.predict(parcels).values()) == [line.split(",")[-1] for line in lines[1:]]


def test_a_sample_keeps_the_rows_of_a_rare_class():
    classes = (np.arange(100_000) % 500 == 0).astype(np.intp)
    sample = sample_of(classes, 0, Run())
    assert classes[sample].sum() == 200 and len(set(sample)) == len(sample) < 20_000
