"""Models that are whole programs: some need an argument bound, and some define predicates of their own."""

import re

import pytest

import rulelearn as rl
from rulelearn.knowledge import Knowledge
from rulelearn.learning.driver import describe_types, learn
from rulelearn.models.model import SavedModel
from tests.cli.running import output_of

LISTS = "head([H|_], H). tail([_|T], T). empty([])."
LAST = SavedModel("""
:- model(version=2, learner=rules, defines=f/2).
f(A, B) :- tail(A, T), empty(T), head(A, B).
f(A, B) :- tail(A, T), f(T, B).
""")


def loaded(text):
    knowledge = Knowledge()
    knowledge.add_text(text)
    return knowledge


def test_a_relation_that_needs_an_argument_predicts_for_the_stated_examples():
    examples = "pos(f([1, 2], 2)). pos(f([1, 2], 1)). neg(f([3], 3)). neg(f([], 0))."
    predicted = LAST.predict(loaded(f"{LISTS} {examples}"))
    assert {(str(items), last) for items, last in predicted} == {("[1, 2]", 2), ("[3]", 3)}


def test_with_no_examples_it_says_to_ask_a_goal():
    with pytest.raises(rl.RulelearnError, match=r"(?s)f/2 needs an argument bound.*ask it a goal"):
        LAST.predict(loaded(LISTS))


EXAMPLES = "".join(f"pos(f([{n}, 9, {n + 1}], 9)). neg(f([9, {n}, 9], 9)). pos(f([0, {n}], {n})). " for n in range(6))


def test_optimal_claims_no_proof_where_the_background_is_run():
    text = learn(loaded(LISTS + EXAMPLES), learner="optimal").text
    assert "covers 12 of 12 positive examples and 0 of 6" in text
    assert "not proved best" in text


def test_the_types_show_how_each_predicate_is_run():
    listing = describe_types(loaded(LISTS + EXAMPLES), target=None, bias=None, use=(), ignore=()).splitlines()
    assert {"f(+list, -number)   % the target", "tail(+list, -list)"} <= set(listing)


def test_the_majority_holds_of_lists_that_no_fact_names():
    model = learn(loaded(LISTS + EXAMPLES), learner="majority")
    assert len(model.predict(loaded(f"{LISTS} pos(f([7], 7)). neg(f([], 7))."))) == 2


def test_a_task_with_only_built_ins_is_evaluated(tmp_path):
    (tmp_path / "t.b").write_text(":- modeh(1, f(+int, -int)). :- modeb(1, succ(+int, -int)).")
    (tmp_path / "t.f").write_text("".join(f"f({n}, {n + 1}).\n" for n in range(12)))
    (tmp_path / "t.n").write_text("".join(f"f({n}, {n + 2}).\n" for n in range(12)))
    assert re.search(r"(?m)^rules +0\.0%", output_of("evaluate", tmp_path / "t.b", "--folds", "2"))


def test_a_learner_of_tables_is_refused_background_that_must_be_run():
    with pytest.raises(rl.RulelearnError, match="cannot be made a table"):
        learn(loaded(LISTS + EXAMPLES), learner="tree")
