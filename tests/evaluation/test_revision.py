import csv
import json

import pandas as pd
import pytest
from sklearn.metrics import f1_score

import rulelearn
from rulelearn.cli.evaluate import _rendered
from rulelearn.cli.formats import Format

ROWS = pd.DataFrame({"id": list("abcdef"), "x": [1, 2, 3, 4, 5, 6], "y": ["lo", "lo", "hi", "lo", "hi", None]})


@pytest.fixture
def model(tmp_path):
    def read(text):
        (tmp_path / "model.dl").write_text(text)
        return rulelearn.load_model(tmp_path / "model.dl")

    return read


def edited(model, data, rules, **options):
    """A learned model's header over rules of our own."""
    header = str(rulelearn.learn(rulelearn.load(data), target="y", **options)).split("\n\n")[0]
    return model(f"{header}\n:- ordered(predicted_y/2).\n{rules}")


def split_at(model, threshold):
    rules = f"predicted_y(R, hi) :- x(R, X), X > {threshold}.\npredicted_y(R, lo) :- row(R)."
    return edited(model, ROWS, rules, learner="majority")


def test_each_changed_row_is_listed_with_its_effect(model):
    found = rulelearn.evaluate(rulelearn.load(ROWS), model=split_at(model, 2), against=split_at(model, 9))
    assert found.changes == [
        ("c", "hi", "lo", "hi", "fixed"),
        ("d", "lo", "lo", "hi", "broken"),
        ("e", "hi", "lo", "hi", "fixed"),
        ("f", None, "lo", "hi", "unscored"),
    ]
    figures = {figure: (old, new) for figure, old, new in found.figures}
    assert figures["error"] == (0.4, 0.2)
    assert figures["F1 of hi"] == (0, f1_score(ROWS.y[:5], ["lo", "lo", "hi", "hi", "hi"], pos_label="hi"))
    assert "4 rows changed: 2 fixed, 1 broken, 1 unscored." in str(found)
    header, *_, last = csv.reader("".join(_rendered(found, Format.CSV)).splitlines())
    assert (header, last) == (["case", "truth", "old", "new", "effect"], ["f", "", "lo", "hi", "unscored"])
    assert json.loads("".join(_rendered(found, Format.JSON)))["changes"][3]["truth"] is None


def test_a_model_against_itself_changes_nothing(model):
    same = split_at(model, 2)
    assert "No row changed." in str(rulelearn.evaluate(rulelearn.load(ROWS), model=same, against=same))


def test_quantities_come_closer_or_go_further(model):
    data = pd.DataFrame({"x": [1, 2, 3], "y": [1.0, 2.0, 6.0]})
    old, new = (edited(model, data, f"predicted_y(R, {n}) :- row(R).", learner="linear") for n in (1, 3))
    found = rulelearn.evaluate(rulelearn.load(data), model=new, against=old)
    assert [each.effect for each in found.changes] == ["further", "as far", "closer"]
    assert found.figures[1] == ("MAE", 2, 2)
    assert found.figures[0][1:] == pytest.approx([(26 / 3) ** 0.5, (14 / 3) ** 0.5])
    with pytest.raises(rulelearn.RulelearnError, match="y as a quantity, and the old one y as a class"):
        rulelearn.evaluate(rulelearn.load(data), model=new, against=split_at(model, 2))


def test_examples_of_a_relation_are_named_by_their_atoms(model):
    kb = rulelearn.load()
    kb.add("e(a, b). e(b, c). pos(p(a, b)). pos(p(a, c)). neg(p(c, a)).")
    old = ":- model(version=1, learner=rules, defines=p/2).\np(X, Y) :- e(X, Y).\n"
    found = rulelearn.evaluate(kb, model=model(old + "p(X, Y) :- e(X, Z), p(Z, Y)."), against=model(old))
    assert found.changes == [("p(a, c)", "pos", "neg", "pos", "fixed")]


def test_against_needs_a_model(model):
    with pytest.raises(rulelearn.RulelearnError, match="against needs a model"):
        rulelearn.evaluate(rulelearn.load(ROWS), against=split_at(model, 2))
