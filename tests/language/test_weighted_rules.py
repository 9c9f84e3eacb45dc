"""A run of weighted rules is read in bulk. A blank at the end of each line sends the same text through the grammar."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulelearn.errors import ParseError
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import atoms
from rulelearn.language.weighted_rules import runs

LINE = "p(X, Y) :- q(X, Y) with weight=1.\n"
NAMES = ["p", "'_has part'", '"a(b, c)"', "müde", "pos", "query", "evidence", "is", "mod", "with", "member", "nothing"]
TERMS = ["X", "_", "Ä", "_b", "ß", "is", "with", "pi", "0", "-7", "007", "2.0", "1e-5", '""', '") with x=1, "', "'\"'"]


def atom(name, first, second):
    return f"{name}({first}, {second})"


ATOMS = st.builds(atom, st.sampled_from(NAMES), st.sampled_from(TERMS), st.sampled_from(TERMS))
NUMBERS = st.sampled_from(["weight=-2", "confidence=0.5, weight=1.0", "confidence=1e-05, weight=0.25"])


def places(rule):
    parts = [rule, *(x for each in atoms(rule.head, *rule.body) for x in (each, *each.terms))]
    return [replace(x.origin, text=x.origin.text.rstrip()) for x in parts if hasattr(x, "origin")]


@settings(max_examples=60)
@given(ATOMS, st.lists(ATOMS, min_size=1, max_size=3), NUMBERS)
def test_a_line_means_what_the_grammar_makes_of_it(head, body, numbers):
    line = f"{head} :- {', '.join(body)} with {numbers}.\n"
    text = f"% first\nr(X) :- s(X).\n{LINE * 15}{line}" * 2
    assert len(runs(text)) == 2
    fast, plain = parse_program(text), parse_program(text.replace("\n", " \n"))
    assert repr(fast) == repr(plain)
    assert list(map(places, fast)) == list(map(places, plain))


@pytest.mark.parametrize("literal", ["forall(a, b)", "'forall'(a, b)", "phrase(a, L)", r'q("\n", X)', "q('a''b', X)"])
def test_what_is_not_plain_is_left_to_the_grammar(literal):
    assert runs(f"p(X, Y) :- {literal} with weight=1.\n" * 20) == []


def test_a_run_in_a_comment_is_a_comment():
    assert len(parse_program(f"/*\n{LINE * 20}*/\n{LINE * 20}")) == 20


def test_a_run_does_not_hide_a_fault_before_it():
    with pytest.raises(ParseError) as fault:
        parse_program(f"r(X) :- s(X),\n{LINE * 20}")
    assert fault.value.origin.line <= 2
