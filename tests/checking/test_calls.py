"""`check` on programs with terms and control."""

from rulelearn.checking.review import review
from rulelearn.sources.options import TableOptions

SOUND = r"""
size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.
first([X|_], X).
at(pos(1, 2)). mark(ann, 71). needs(c, a).
diagonal(X) :- at(pos(X, X)), at(pos(_, X)), member(X, [1, 2]), size([a], X).
look(P, M) :- mark(P, M), !.
look(bo, none).
by(T, L) :- setof(U, needs(T, U), L).
grade(P, G) :- mark(P, M), (M >= 70 -> G = a ; M < 50 -> G = f ; G = b).
"""


def reviewed(tmp_path, text):
    (path := tmp_path / "program.dl").write_text(text)
    found = review([path], TableOptions())
    return [[(each.origin.line, each.message) for each in some] for some in (found.errors, found.warnings)]


def test_a_sound_program_draws_nothing(tmp_path):
    assert reviewed(tmp_path, SOUND) == [[], []]


def test_each_call_that_can_never_be_bound_is_an_error(tmp_path):
    text = "first([X|_], X).\np(X) :- first(_, X).\nq(X) :- X = 1 ; member(X, _).\nr(L, X) :- first(L, X).\n"
    errors = [(2, "first/2 needs its first argument bound"), (3, "member/2 needs its second argument bound")]
    assert reviewed(tmp_path, text) == [errors, []]


def test_slips_inside_a_construct_are_found(tmp_path):
    text = "plan(ann, basic).\np(C) :- plan(C, _), (plan(C, basci) ; plan(C, Kind)).\n"
    assert [message for _, message in reviewed(tmp_path, text)[1]] == [
        "plan(C, basci) can never match: argument 2 of plan/2 is never basci",
        "the variable Kind is used only once",
    ]
