import pytest

from rulelearn.errors import ProgramError
from rulelearn.language.parser import parse_program
from rulelearn.language.safety import check_safety


def check(text):
    return check_safety(*parse_program(text))


@pytest.mark.parametrize(
    "clause",
    [
        "p(Z) :- Z = Y + 1, X * 2 = Y, q(X), not r(Z, _).",
        "p(N, M) :- N = count { X : q(X) }, M = count { X : r(X, N) }.",
        "p(C, S) :- c(C), S = sum { T, O : placed(C, O), total(O, T), not void(O, _) }.",
        "p(S) :- S = mean { V, K : q(K, V), W = V + 1, r(W) }.",
    ],
)
def test_a_safe_clause_passes_without_a_warning(clause):
    assert check(clause) is None


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("p(Ann).", "Ann cannot stand in a fact"),
        ("p(X, Y) :- q(X).", "binds the variable Y"),
        ("p(Y) :- Y = X + 1.", "binds the variable X"),
        ("p(X) :- q(Y), Y = X + 1.", "binds the variable X"),
        ("?- not q(X).", "binds the variable X"),
        ("p(_) :- q(a).", "_ cannot stand in a head"),
        ("p :- q(X), X = _ + 1.", "_ cannot stand in a comparison"),
        ("p(O, N) :- N = count { A : owns(O, A) }.", "O is used inside and outside"),
        ("p(N) :- N = count { X : q(X, N) }.", "N is used inside and outside"),
        ("p(N) :- N = count { X : q(Y) }.", "binds the variable X"),
        ("p(N) :- N < count { X : q(X) }.", "binds the variable N"),
    ],
)
def test_an_unsafe_clause_names_its_variable(clause, words):
    with pytest.raises(ProgramError, match=words):
        check(clause)
