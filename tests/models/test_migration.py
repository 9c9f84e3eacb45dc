import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_program
from rulelearn.models.migration import migrated
from tests.engine import repeats

AMOUNTS = {amount for _, amount in repeats.ROWS}


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("T = sum { V : pay(_, V) }", sum(AMOUNTS)),
        ("T = mean { V : amount(R, V) }", sum(AMOUNTS) / len(AMOUNTS)),
        ("W = bob, T = sum { V : pay(W, V) }", 30 + 6),
        ("V = 6, T = sum { V : pay(bob, V) }", 6),
        ("T = sum { 1 : pay(ann, 30) }", 1),
    ],
)
def test_a_migrated_sum_takes_equal_values_once(tmp_path, body, result):
    kb = rl.load(repeats.save(tmp_path))
    kb.add(f":- model(version=1, defines=total/1). total(T) :- {body}.")
    assert list(kb.query("total(T)")) == [(result,)]


def test_all_else_stays():
    text = ":- dynamic q/1. p(1, 2). r(S, N) :- S = sum { V, K : p(K, V) }, N = count { V : p(_, V) }."
    statements = parse_program(f":- model(version=1, defines=r/2). {text}")
    assert migrated(statements)[1:] == statements[1:]


def test_an_unquoted_cell_is_text_in_a_model_of_a_table(tmp_path):
    (tmp_path / "t.csv").write_text('id,k\na,f(b)\nb,"[1, 2]"\nc,plain\n')
    (tmp_path / "m.dl").write_text(
        ":- model(version=1, learner=rules, defines=predicted_y/2, target=y, key=id,"
        "columns=[nominal(id), nominal(k)])."
        ":- ordered(predicted_y/2). predicted_y(R, c(1)) :- k(R, f(b)). predicted_y(R, list) :- k(R, [1, 2])."
        "predicted_y(R, no) :- row(R)."
    )
    assert rl.load_model(tmp_path / "m.dl").predict(tmp_path / "t.csv") == {"a": "c(1)", "b": "list", "c": "no"}


def test_a_weights_label_quotes_such_a_cell():
    text = ':- model(version=1, defines=p/2, columns=[nominal(k)]). w("k = f(b)"). w("k = (a)"). w("k = \\"(a)\\"").'
    assert migrated(parse_program(text))[1].columns == (['k = "f(b)"', "k = (a)", 'k = "(a)"'],)


def test_a_term_stays_a_term_in_a_model_of_facts():
    kb = rl.load()
    kb.add("has(a, aro(1)). has(b, 'aro(1)').")
    kb.add(":- model(version=1, defines=p/1). p(X) :- has(X, aro(1)).")
    assert list(kb.query("p(X)")) == [("a",)]
