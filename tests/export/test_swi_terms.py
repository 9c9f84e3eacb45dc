"""SWI-Prolog runs what is exported of programs with terms and control, and gives the engine's answers."""

import pytest

from rulelearn.export.prolog import term
from rulelearn.export.swi import to_prolog
from tests.export.test_swi import knowledge_of, swipl

PROGRAM = r"""
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
size([], 0).
size([_|T], N) :- N is M + 1, size(T, M).
last_of(L, X) :- app(_, [X], L).
late(N) :- size(L, N), app([a], [b], L).
apart(X, Y) :- Y = X + 1, X = Y - 1.
opened(T, A) :- A > 0, T = f(A, _).
n(1). n(2). n(3). n(4). even(2). even(4). edge(1, 2). edge(2, 3). edge(3, 1). edge(3, 4). half(2, 1). half(4, 2).
p(f(b)). p("f(b)"). p([]). q("[]"). p(1-2). p(mod-"-"). p((a, b, c)). p('A b'("it's", [x|y])). p(3). p(a).
walk(X, X, Seen, Seen).
walk(X, Z, Seen, Path) :- \+ member(Y, Seen), edge(X, Y), walk(Y, Z, [Y|Seen], Path).
grade(X, G) :- (X >= 4 -> G = a ; X >= 2 -> G = b ; G = f).
halved(X, H) :- n(X), (half(X, Y) -> H = Y ; H = 0).
path(X, Y) :- edge(X, Y) ; path(X, Z), \+ (even(Z), Z > 2), edge(Z, Y).
sign(X, S) :- X < 2, !, S = low.
sign(2, S) :- !, S = two.
sign(_, high).

?- app(A, B, [1, 2]).
?- last_of([a, "B"], X).
?- late(N).
?- apart(1, Y), apart(X, 5).
?- opened(f(2, z), A).
?- p(X).
?- p(f(X)).
?- q(X), not p(X).
?- p((X, Y)).
?- p(X), Y = X + 1.
?- walk(1, 4, [1], P).
?- grade(X, G), n(X).
?- halved(X, H).
?- path(X, Y).
?- sign(X, S), n(X).
?- X == 2, n(X).
?- n(X), forall(edge(X, Y), Y > X).
?- findall(X, (even(X) ; edge(X, _) ; member(X, [7, 7])), L).
?- findall(X, p(X), L).
?- setof(Y, edge(X, Y), L).
?- aggregate_all(count, (even(_) ; n(_)), N).
"""


@pytest.mark.servers
@pytest.mark.filterwarnings("ignore::rulelearn.errors.RulelearnWarning")
def test_terms_and_control_have_the_same_answers(tmp_path):
    knowledge = knowledge_of(PROGRAM)
    checks = []
    for number, query in enumerate(knowledge.queries, 1):
        answers = knowledge.query(query)
        assert len(answers)
        row, rows = ", ".join(answers.columns), ", ".join(f"[{', '.join(map(term, it))}]" for it in answers.rows())
        found = f"findall([{row}], rl_answer_{number}({row}), Found), msort(Found, Theirs), msort([{rows}], Ours)"
        checks.append(f"differs({number}, Theirs, Ours) :- {found}, Theirs \\== Ours.\n")
    (tmp_path / "program.pl").write_text("".join([*to_prolog(knowledge), *checks]), encoding="utf-8")
    assert swipl("-g", "forall(differs(N, A, B), (writeq(N:A/B), nl)), halt", tmp_path / "program.pl") == ""


def test_a_term_is_a_term_and_a_text_is_an_atom():
    exported = "".join(to_prolog(knowledge_of('p(f("B", [1])). p("f(b)").')))
    assert "p(f('B', [1])).\n" in exported
    assert "p('f(b)').\n" in exported
