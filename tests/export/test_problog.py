"""ProbLog itself runs what is exported."""

import random
import warnings

import pytest

from rulelearn.api import open_knowledge
from rulelearn.errors import ProgramError, RulelearnWarning
from rulelearn.export.problog import to_problog
from rulelearn.export.prolog import compound
from rulelearn.knowledge.inference import probabilities
from rulelearn.language.parser import parse_goal
from rulelearn.language.printer import show
from rulelearn.sources.options import TableOptions
from tests.effort import quick_then_slow
from tests.engine import orders

with warnings.catch_warnings(action="ignore"):
    from problog import get_evaluatable
    from problog.engine import DefaultEngine
    from problog.program import PrologString


def knowledge_of(text, *sources):
    knowledge = open_knowledge(sources, TableOptions())
    knowledge.add_text(text)
    return knowledge


def run(pieces):
    with warnings.catch_warnings(action="ignore"):
        found = get_evaluatable().create_from(PrologString("".join(pieces))).evaluate()
    return {str(atom): probability for atom, probability in found.items() if probability}


def assert_same_answers(knowledge, goal):
    query = parse_goal(goal)
    with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
        ours = probabilities(knowledge, query)
        theirs = run(to_problog(knowledge, query))
    name = query.body[0].name
    assert theirs == pytest.approx({compound(name, row).replace(", ", ","): p for row, p in ours.items() if p})
    return theirs


NUMBERS = 'n(-7). n(0). n(2). n(4). n(2.5). n(a). n("B"). n("a b"). n("2025-03-31"). m(1, 2). m(1, 4). m(2, 4). '


@pytest.mark.parametrize(
    "rules",
    [
        "0.5::q(X) :- not m(X, _), n(X).",
        "q(Z) :- Z = X / Y, n(X), n(Y), Y != -7.",
        "q(X, Y, Z) :- n(X), n(Y), X // Y = Z.",
        "q(X, Y, Z, W) :- n(X), n(Y), Z = X div Y, W = X mod Y.",
        "q(X) :- n(X), n(Y), Y = sqrt(X).",
        "q(X) :- n(X), log(X) > 1 - -(X - 4).",
        "q(X, Y) :- n(X), n(Y), X < Y.",
        'q(X) :- n(X), X >= "a".',
        "q(X) :- n(X), X * 2 != 5, X > -3.",
        "q(D) :- n(X), D = days(X).",
        "0.5::q(X, N) :- n(X), N = count { Y : m(X, Y) }.",
        "q(S, M) :- S = sum { Y, X : m(X, Y) }, M = mean { Y, Z : m(Z, Y), Y > 2 }.",
        "q(X, L, H) :- n(X), L = min { Y : m(X, Y) }, H = max { Y : m(X, Y) }.",
        "q(S, M, L, H) :- S = sum { X : n(X) }, M = mean { X : n(X) }, L = min { X : n(X) }, H = max { X : n(X) }.",
        ":- ordered(q/2). q(0, zero). q(X, big) :- n(X), X > 2. q(X, Y) :- m(X, Y). q(X, other) :- n(X).",
        "P::q(X) :- m(X, Y), P = Y / 10.",
        "1/4::q(a); 1/2::q(b). 0.5::q(a). 0.5::q(a).",
        "0.5::q(X) :- m(X, _).",
        "0.5::q(X, Y) :- member(Y, [a, X]), between(1, 2, X).",
        "q(X, S, F, C) :- n(X), S is sign(X), F is floor(X) + truncate(X), C is ceiling(X).",
        ":- dynamic none/1. q(É, _Y) :- m(É, _Y), not none(É).",
        "0.3::q(1). 0.6::q(2). some :- q(_). evidence(some). 0.5::q(3). evidence(q(3), false).",
    ],
)
def test_same_answers(rules):
    knowledge = knowledge_of(NUMBERS + rules)
    arity = next(each.arity for each in knowledge.predicates() if each.name == "q")
    assert assert_same_answers(knowledge, f"q({', '.join('ABCD'[:arity])})")


@pytest.mark.parametrize("seed", quick_then_slow(range(10), 3))
def test_random_graphs(seed):
    draw = random.Random(seed)
    edges = "".join(f"0.{draw.randint(1, 9)}::e({draw.randrange(4)}, {draw.randrange(4)}). " for _ in range(7))
    rules = "p(X, Y) :- e(X, Y). p(X, Y) :- p(X, Z), p(Z, Y). q(X, Y) :- not p(Y, X), e(X, Y). q(9, 9)."
    assert_same_answers(knowledge_of(edges + rules), "q(X, Y)")


def test_text_stays_text():
    texts = ["it's", "end\\", "\\'", "a').\nq(b", "X", "", "%", "/*", "f(x)", "[]", "is", "müller", "\x1b", '"', "-"]
    knowledge = knowledge_of("".join(f"0.5::q({show(each)})." for each in texts))
    assert len(assert_same_answers(knowledge, "q(X)")) == len(texts)


def test_tables_become_facts(tmp_path):
    (tmp_path / "t.csv").write_text("id,colour,size\na,Red,1\nb,Red,3\nc,blue,\n")
    knowledge = knowledge_of("0.25::q(X) :- colour_Red(X), size(X, S), S > 2.", tmp_path / "t.csv")
    assert assert_same_answers(knowledge, "q(X)") == {"q(b)": 0.25}


def test_the_files_own_queries():
    knowledge = knowledge_of("0.5::a. 0.2::b(1). query(a). ?- a, b(X).")
    assert run(to_problog(knowledge)) == pytest.approx({"a": 0.5, "rl_answer_2(1)": 0.1})


def test_every_built_in_is_renamed():
    signatures = (each.rpartition("/") for each in DefaultEngine().get_builtins())
    heads = [f"'{name}'" + f"({', '.join('a' * int(n))})" * (n != "0") for name, _, n in signatures if "\\" not in name]
    knowledge = knowledge_of(f"{'. '.join(heads)}. " + "".join(f"q({at}) :- {each}. " for at, each in enumerate(heads)))
    with pytest.warns(RulelearnWarning, match="is written as"):
        assert len(run(to_problog(knowledge, parse_goal("q(X)")))) == len(heads)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("q(1e-20).", "keeps 15 decimals"), ('q(2). q("2").', "cannot tell"), ("q(X) :- r(X).", "nothing defines r/1")],
)
def test_refusals(text, reason):
    with pytest.raises(ProgramError, match=reason):
        to_problog(knowledge_of(text))


@pytest.mark.parametrize("goal", orders.TIME_GOALS)
def test_moments_are_ordered_by_time(goal):
    head = "q(X, Y)" if "Y" in goal else "q(X)"
    assert assert_same_answers(knowledge_of(f"{orders.TIMES} {head} :- {goal}."), head)
