"""Models that are whole programs: some need an argument bound, and some define predicates of their own."""

import pytest

import rulelearn as rl
from rulelearn.knowledge import Knowledge
from rulelearn.models.model import SavedModel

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
