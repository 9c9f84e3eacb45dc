import pytest

from rulelearn.errors import LimitError
from rulelearn.language.limits import MAX_ARITY, MAX_DEPTH, MAX_LITERALS
from rulelearn.language.parser import parse_goal, parse_predicate, parse_program
from rulelearn.language.printer import show
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Atom, Directive, Operation, Predicate, Query, Structure, Variable
from rulelearn.terms import ground_term

X = Variable("X")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\+ p(X), not(q(X)), nothing", "not p(X), not q(X), nothing"),
        (r"X \= 1, X \== 1, X =\= 1, X =< 1", "X != 1, X != 1, X != 1, X <= 1"),
        ("X #= 1, X =:= 1, X is 1", "X = 1, X = 1, X = 1"),
        ("""p(york, 'york', "2", 2.0, -0.0, 1e3, 'O''Brien')""", """p(york, york, "2", 2, 0, 1000, "O'Brien")"""),
        ("p(aro( 1.0 ), [a,'b',[ ]])", "p(aro(1), [a, b, []])"),
        ("count(mod, is, not), max(X), mod = div mod is", "count(mod, is, not), max(X), mod = div mod is"),
        ("count { X : p(X) } > 2", "2 < count { X : p(X) }"),
        ("?- (p, /* % */ q). % r", "p, q"),
        ("p(Émile, हिन्दी, 東京), X<-3", "p(Émile, हिन्दी, 東京), X < -3"),
    ],
)
def test_spellings(written, meant):
    assert show(parse_goal(written)) == f"?- {meant}."


def test_precedence():
    product = Operation("mod", (Operation("-", (X,)), 3))
    assert parse_goal("X = 1 - 2 - -X mod 3").body[0].right == Operation("-", (Operation("-", (1, 2)), product))


def test_only_examples_and_queries_take_atoms():
    assert parse_goal("pos(f(X)), pos(a), neg(a, f(b))").body == (
        Atom("f", (X,), "pos"),
        Atom("pos", ("a",)),
        Atom("neg", ("a", ground_term("f", ["b"]))),
    )
    assert parse_program("query(p(X)). query(hot).") == [Query((Atom("p", (X,)),)), Query((Atom("hot"),))]


def test_directives():
    assert parse_program(":- dynamic a/1, mod/2. :- style_check(-discontiguous). :- m(1, k=[f(-2), 'A b']).") == [
        Directive("dynamic", (Predicate("a", 1), Predicate("mod", 2))),
        Directive("style_check", (Structure("-", ("discontiguous",)),)),
        Directive("m", (1,), {"k": [Structure("f", (-2,)), "A b"]}),
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_origins_under_any_line_ending(ending):
    facts, rule = parse_program(ending.join(["\ufeff% note", "q(a).", "p(X) :-", "  q(X).", ""]), "f.dl")
    assert list(facts.lines) == [2]
    assert rule.body[0].origin.excerpt() == ["f.dl:4:3", "  q(X).", "  ^"]


def test_predicate_indicators():
    assert parse_predicate("'a/b'/2") == Predicate("a/b", 2)
    assert [parse_predicate(text) for text in ("play", "a/b", "/2", "km per/2")] == [None] * 4


@pytest.mark.parametrize(
    ("limit", "program"),
    [
        (MAX_DEPTH, lambda size: "p(Y) :- q(X), Y = X" + " + X" * size + "."),
        (MAX_DEPTH, lambda size: "p(Y) :- q(X), Y = " + "abs(" * size + "X" + ")" * size + "."),
        (MAX_DEPTH, lambda size: "p(" + "f(" * size + "a" + ")" * size + ")."),
        (MAX_DEPTH, lambda size: ":- d(" + "[" * size + "]" * size + ")."),
        (MAX_ARITY, lambda size: "p(a" + ", a" * (size - 1) + ")."),
        (MAX_LITERALS, lambda size: "p :- q" + ", q" * (size - 1) + "."),
    ],
)
def test_a_clause_works_up_to_each_limit_and_is_refused_past_it(limit, program):
    [statement] = parse_program(program(limit))
    assert parse_program(show(statement)) == [statement]
    if hasattr(statement, "body"):
        check_safety(statement)
        assert {statement} == set(parse_program(program(limit)))
    for size in (limit + 1, limit * 10):
        with pytest.raises(LimitError, match=str(limit)):
            parse_program(program(size))
