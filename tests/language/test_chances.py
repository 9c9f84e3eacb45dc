"""The numbers of ordered rules, and the probabilities that follow from them."""

import pytest

import rulelearn as rl

LIST = """
day(1). day(2). day(3). day(4). sunny(1). windy(1). windy(2). guess(4, maybe).
:- ordered(play/2).
play(D, no) :- sunny(D) with no=0.7, yes=0.2.
play(D, yes) :- windy(D).
play(D, V) :- guess(D, V).
play(D, yes) :- day(D) with "not sure"=0.25.
"""


def kb_of(text):
    kb = rl.load()
    kb.add(text)
    return kb


def chances(kb, day):
    return dict(kb.query(f"probability_play({day}, Class, P)"))


def test_the_first_rule_that_fires_gives_the_chances_and_the_other_classes_share_the_rest():
    kb = kb_of(LIST)
    assert dict(kb.query("play(D, V)")) == {1: "no", 2: "yes", 3: "yes", 4: "maybe"}
    assert chances(kb, 1) == {"no": 0.7, "yes": 0.2, "not sure": 0.1}
    assert chances(kb, 3) == {"no": 0.375, "yes": 0.375, "not sure": 0.25}


def test_a_rule_with_no_numbers_is_certain():
    kb = kb_of(LIST)
    assert (chances(kb, 2), chances(kb, 4)) == ({"no": 0, "yes": 1, "not sure": 0}, {"maybe": 1})


def test_the_probabilities_follow_an_edit():
    kb = kb_of(LIST)
    kb.retract("play(X, no) :- sunny(X).")
    assert chances(kb, 1) == {"yes": 1, "not sure": 0}
    kb.retract("play(D, yes) :- day(D).")
    with pytest.raises(rl.RulelearnError, match="nothing defines probability_play/3"):
        chances(kb, 1)


def test_why_names_the_rule_that_gives_a_probability():
    lines = str(kb_of(LIST).why("probability_play(1, yes, P)")).splitlines()
    assert [each.split()[1:3] for each in lines if "<text>:4" in each] == [
        ["play_rule(1,", "1)"],
        ["play_chance(1,", "yes,"],
    ]


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ("yes=1.2", "1.2 is no chance"),
        ("yes= -0.1", "-0.1 is no chance"),
        ("yes=0.7, no=0.6", "add up to 1.3"),
        ("yes=0.1, yes=0.2", "yes is given two numbers"),
        ("yes=high", "expected a number"),
        ("Yes=0.2", "Yes is a variable"),
    ],
)
def test_numbers_that_are_no_chances_are_refused_with_their_line(numbers, message):
    with pytest.raises(rl.RulelearnError, match=message) as caught:
        kb_of(f":- ordered(p/2).\np(X, yes) :- q(X) with {numbers}.")
    assert caught.value.origin.line == 2


def test_with_is_a_name_too():
    kb = kb_of("with(with). a(with) :- with(X), X = with with with=1.\nwith :- a(with).")
    assert list(kb.query("with, a(X)")) == [("with",)]
