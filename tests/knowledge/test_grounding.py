import pytest
from problog import get_evaluatable
from problog.program import PrologString

import rulelearn as rl
from rulelearn.export.problog import to_problog
from rulelearn.knowledge.inference import probabilities
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show, show_program
from rulelearn.language.renaming import substituted, with_named_blanks
from rulelearn.language.syntax import Query, outer_variables
from tests.effort import quick_then_slow
from tests.knowledge.problog_programs import PROGRAMS
from tests.knowledge.test_inference import knowing


def problog(text):
    found = get_evaluatable().create_from(PrologString(text)).evaluate()
    return {str(atom).replace(" ", "").replace("\\+", "not"): p for atom, p in found.items() if p > 1e-12}


def answers(knowledge):
    """Each possible instance of each query."""
    for query in knowledge.queries:
        [literal] = body = with_named_blanks(query.body)
        names = list(dict.fromkeys(each.name for each in outer_variables(literal)))
        for row, probability in probabilities(knowledge, Query(body)).items():
            if probability:
                yield show(substituted(literal, dict(zip(names, row, strict=True)))), probability


@pytest.mark.parametrize("name", PROGRAMS)
def test_answers_and_proofs_have_the_numbers_of_problog(name):
    kb = knowing(PROGRAMS[name])
    found = dict(answers(kb._knowledge))
    assert {goal.replace(" ", ""): p for goal, p in found.items()} == pytest.approx(problog(PROGRAMS[name]))
    for goal, probability in found.items():
        assert f"probability {probability:.6g}" in str(kb.why(goal))


@pytest.mark.parametrize("name", quick_then_slow([each for each in PROGRAMS if "findall" not in each], 4))
@pytest.mark.filterwarnings("ignore:.*its name is not free")
def test_the_export_has_the_same_numbers(name):
    knowledge = knowing(PROGRAMS[name])._knowledge
    exported = problog("".join(to_problog(knowledge)))
    expected = [p for query in knowledge.queries for p in probabilities(knowledge, query).values() if p]
    assert sorted(exported.values()) == pytest.approx(sorted(expected))


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_is_printed_reads_back(name):
    statements = parse_program(PROGRAMS[name])
    assert parse_program(show_program(statements)) == statements


def test_a_negated_head_needs_no_probability():
    kb = knowing(r"flies(tweety). flies(X) :- bird(X). bird(pingu). bird(jay).")
    kb.add(r"\+flies(pingu). not flies(X) :- X = tweety.")
    assert list(kb.query("flies(X)")) == [("jay",)]
    kb.retract(r"\+flies(pingu).")
    assert list(kb.query("flies(X)")) == [("jay",), ("pingu",)]


@pytest.mark.parametrize("directive", ["consult(coin)", "consult('coin.pl')", "[coin, library(lists)]"])
def test_a_file_is_consulted_once(tmp_path, directive):
    (tmp_path / "coin.pl").write_text(":- [main]. 0.5::heads.")
    (tmp_path / "main.pl").write_text(f":- {directive}.\n:- consult(coin).")
    assert rl.load(tmp_path / "main.pl").probability("heads") == {(): 0.5}


@pytest.mark.parametrize(
    ("program", "goal", "message"),
    [
        ("0.5::heads(C).", "heads(X)", "heads/1 needs its first argument bound"),
        ("0.5::a(X); 0.5::b(Y).", "a(1)", "leaves a variable of this clause open"),
        ("0.5::a(1). evidence(a(X)) :- a(X).", "a(1)", "cannot depend on a probabilistic choice"),
        ("0.5::a(1, 2). n(1). evidence(a(X, _)) :- n(X).", "a(1, 2)", "cannot stand in evidence"),
        ("p(1). q. 0.5::a :- p(X); q.", "a", "only some of the alternatives"),
        ("0.5::a(X) :- X == b.", "a(X)", "needs its first argument"),
        ("0.5::a(1). f(L) :- findall(X, a(X), L).", "f(L)", "cannot range over a/1"),
        ("P::coin(P).", "coin(2)", "from 0 to 1, not 2"),
        (r":- ordered(p/1). p(1). 0.5::\+p(1).", "p(1)", "cannot negate p/1"),
    ],
)
def test_refusals(program, goal, message):
    with pytest.raises(rl.RulelearnError, match=message):
        knowing(program).probability(goal)
