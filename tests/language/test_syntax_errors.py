import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulelearn.errors import ParseError, RulelearnError
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show_program


@pytest.mark.parametrize(
    ("program", "words", "place"),
    [
        ("p(a)", "full stop is missing", (1, 5)),
        ("p(a)\r\nq(b).", "full stop is missing", (1, 5)),
        ("p :- q,\nr :- s.", "already has a :-", (2, 3)),
        ("p(a).\nq('it).", "quote is never closed", (2, 3)),
        ("p(a). /* q(b).", "comment is never closed", (1, 7)),
        ("p(a, b.\nq(c).", "( is never closed", (1, 2)),
        ("q.\np(f([a))).", "[ is never closed", (2, 5)),
        ("p(f(a)), q(b).", "one atom", (1, 10)),
        ("p(a)).", "closes nothing", (1, 5)),
        ("p(a,).", "remove the comma", (1, 5)),
        ("p ; q :- r.", "outside a body", (1, 3)),
        ("p :- (q, ! ; r).", "a cut cannot stand inside", (1, 10)),
        ("p(X + 1) :- q(X).", "arithmetic cannot stand", (1, 3)),
        ("Parent(a, b).", "write parent", (1, 1)),
        ("p(a).\np(Émile).", "variable Émile", (2, 3)),
        ("p(\u201cann\u201d).", "not a plain quote", (1, 3)),
        ("p(don\u2019t).", "not a plain quote", (1, 6)),
        ("p(9223372036854775808).", "out of range", (1, 3)),
        ("p(1e999).", "out of range", (1, 3)),
        ("p(Y) :- q(X), Y is sqr(X).", "did you mean sqrt?", (1, 20)),
        ("p(N) :- N = cuont { X : q(X) }.", "did you mean count?", (1, 13)),
        ("p :- 1 = max { N : N = count { X : q(X) } }.", "cannot be nested", (1, 24)),
        ("p(D) :- q(D), D > 2025-03-31.", "date needs quotes", (1, 19)),
        ("p :- q(X), X = ann.lee.", "inside a word", (1, 19)),
        (r'p("C:\data").', "backslash", (1, 6)),
        ("p :- q(X), X = 4 divx.", "unexpected divx", (1, 18)),
        ("# note", "does not start a comment", (1, 1)),
        ("a :- 0.1::b.", "only before the head", (1, 9)),
        ("0.1::a; b.", "has no probability", (1, 9)),
        ("evidence(p(a), yes).", "true or false", (1, 16)),
        (":- m(k=1, k=2).", "given twice", (1, 11)),
    ],
)
def test_a_mistake_is_named_and_placed(program, words, place):
    with pytest.raises(ParseError) as caught:
        parse_program(program)
    assert words in f"{caught.value.message} {caught.value.hint}"
    assert (caught.value.origin.line, caught.value.origin.column) == place


PIECES = "p( pos( query( a X _ 1 - + ( ) ). [ ] { } , . :- ?- : = < not count ' \" \\ / * % É \n \x1b"


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=10).map("".join))
def test_any_text_is_a_program_or_gets_a_plain_message(text):
    try:
        program = parse_program(text)
    except RulelearnError as error:
        assert error.origin.line > 0
        assert not re.search("NAME|STOP|[LR]PAR|\\$END|\x1b", str(error))
    else:
        assert parse_program(show_program(program)) == program
