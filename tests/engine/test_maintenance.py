"""After any edits, a knowledge base answers as one that was given the final program."""

import random
import warnings
import weakref

import pytest

import rulelearn as rl
from rulelearn.core import changes, memory, slices
from rulelearn.engine import evaluator, maintenance, outdated
from rulelearn.errors import EvaluationError, LimitError, ProgramError
from tests.effort import quick_then_slow
from tests.engine.programs import RandomProgram

CLOSURES = [
    "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z).",
    "path(X, Z) :- path(Y, Z), edge(X, Y). path(X, Y) :- edge(X, Y).",
    "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), path(Y, Z).",
    "path(X, Y) :- edge(Y, X). path(X, Z) :- path(X, Y), edge(Y, Z).",
    "path(X, Y) :- edge(X, Y). path(X, Z) :- edge(A, X), path(A, B), edge(B, Z).",
    "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, _), path(Z, V), edge(V, V).",
]
ABOVE = """
node(X) :- edge(X, _) ; edge(_, X).
oneway(X, Y) :- path(X, Y), not path(Y, X).
source(X) :- node(X), not path(_, X).
reach(X, N) :- node(X), N = count { Y : path(X, Y), not source(Y) }.
lower(X, S) :- node(X), S = sum { Y : path(X, Y), Y < X }.
most(M) :- M = max { N : reach(_, N) }.
"""
GOALS = ["path(X, Y)", "node(X)", "oneway(X, Y)", "source(X)", "reach(X, N)", "lower(X, S)", "most(M)"]


@pytest.fixture(autouse=True)
def outcomes(monkeypatch):
    """Has even the smallest stratum mended, and notes whether each attempt succeeded."""
    noted = []

    def noting(*arguments):
        found = maintenance.maintained(*arguments)
        noted.append(found is not None)
        return found

    monkeypatch.setattr(slices, "_LARGEST_PATCH", 1)
    monkeypatch.setattr(outdated, "_WORTH_MENDING", 0)
    monkeypatch.setattr(outdated, "difference", lambda before, after, _: changes.difference(before, after, 10**9))
    monkeypatch.setattr(outdated, "maintained", noting)
    return noted


def loaded(*texts, **options):
    kb = rl.load(**options)
    kb.add("\n".join(texts))
    return kb


def assert_follows_edits(rules, facts, new_fact, goals, chance):
    """Some goals go unasked for several edits, so strata fall behind by different amounts."""
    kb, facts = loaded(rules, *facts), set(facts)
    for step in range(8):
        fresh = loaded(rules, *sorted(facts))
        for goal in goals if step % 3 == 0 else chance.sample(goals, len(goals) // 2):
            read = list if step % 4 == 3 or chance.random() < 0.5 else len  # a count leaves a patch unapplied
            assert read(kb.query(goal)) == read(fresh.query(goal)), f"{goal} at step {step} of\n{rules}\n{facts}"
        for _ in range(chance.choice([1, 1, 2, 4])):
            fact = chance.choice(sorted(facts)) if facts and chance.random() < 0.4 else new_fact()
            (kb.retract if fact in facts else kb.add)(fact)
            facts ^= {fact}


@pytest.mark.parametrize("seed", quick_then_slow(range(12), 1))
def test_random_programs_follow_random_edits(seed, monkeypatch):
    monkeypatch.setattr(maintenance, "_WORTH_INDEXING", seed % 2 * 1000)
    program = RandomProgram(seed)
    facts = [line for line in program.lines if ":-" not in line]
    rules = "\n".join([":- dynamic item/1, link/2, edge/2, wide/3.", *(each for each in program.lines if ":-" in each)])
    names = [name for name in program.arities if not name.startswith("first")]
    goals = [program.written(name, [f"V{n}" for n in range(arity)]) for name, arity in program.arities.items()][4:]
    assert_follows_edits(rules, facts, lambda: program.fact(program.chance.choice(names)), goals, program.chance)


@pytest.mark.parametrize("seed", quick_then_slow(range(12), 2))
def test_negation_and_aggregates_over_a_recursion_follow_edits(seed, monkeypatch, outcomes):
    monkeypatch.setattr(maintenance, "_WORTH_INDEXING", seed // len(CLOSURES) % 2 * 1000)
    chance = random.Random(seed)

    def edge():
        return f"edge({chance.randrange(9)}, {chance.randrange(9)})."

    assert_follows_edits(CLOSURES[seed % len(CLOSURES)] + ABOVE, [edge() for _ in range(9)], edge, GOALS, chance)
    assert any(outcomes)


@pytest.mark.parametrize("seed", quick_then_slow(range(24), 3))
def test_a_predicate_that_is_only_asked_by_key_follows_edits(seed, monkeypatch):
    """It is taken for whole only if every key was asked, so each answer must be that of a plain evaluation."""
    chance = random.Random(seed)
    rules = CLOSURES[seed % len(CLOSURES)] + ABOVE + "into(Y, N) :- edge(_, Y), N = count { X : path(X, Y) }."
    for _ in range(6):
        facts = [f"edge({chance.randrange(7)}, {chance.randrange(7)})." for _ in range(7)]
        facts += [f"path({chance.randrange(9)}, {chance.randrange(9)})."] * chance.randrange(2)
        goals = [chance.choice(["reach(X, N)", "into(Y, N)", "lower(X, S)", "source(X)"]), "path(X, Y)"]
        edit = f"edge({chance.randrange(9)}, {chance.randrange(9)})."
        expected = [[list(loaded(rules, *facts, more).query(goal)) for goal in goals] for more in ("", edit)]
        with monkeypatch.context() as patch:
            patch.setattr(evaluator, "_FEW_KEYS", 0)
            kb = loaded(rules, *facts)
            before = [list(kb.query(goal)) for goal in goals]
            kb.add(edit)
            assert [before, [list(kb.query(goal)) for goal in goals]] == expected


@pytest.mark.parametrize(("first", "mended"), [(0, [True, True]), (1, [])])
def test_a_count_is_mended_if_it_asked_for_every_key(outcomes, first, mended):
    rule = f"reach(X, N) :- edge(X, _), X >= {first}, N = count {{ Y : path(X, Y) }}."
    kb = loaded(CLOSURES[0], rule, *(f"edge({node}, {node + 1})." for node in range(50)))
    assert list(kb.query("reach(X, N)")) == [(node, 50 - node) for node in range(first, 50)]
    kb.add("edge(49, 51).")
    assert list(kb.query("reach(X, N)")) == [(node, 51 - node) for node in range(first, 50)]
    assert outcomes == mended
    assert len(kb.query("path(0, Y)")) == 51


def chain(**options):
    kb = loaded(CLOSURES[0], "edge(1, 2). edge(2, 3).", **options)
    assert len(kb.query("path(X, Y)")) == 3
    return kb


def test_edits_wait_for_a_query_and_are_mended_together(outcomes):
    kb = chain()
    earlier = kb.query("path(X, Y)")
    kb.add("edge(3, 4).")
    kb.retract("edge(1, 2).")
    assert outcomes == []
    assert list(kb.query("path(X, Y)")) == [(2, 3), (2, 4), (3, 4)]
    assert outcomes == [True]
    assert list(earlier) == [(1, 2), (1, 3), (2, 3)]


@pytest.mark.parametrize(
    ("text", "count"),
    [("path(X, X) :- edge(X, _).", 9), (":- table path(_, min).", 3), ("edge(X, X) :- path(X, 2).", 7)],
)
def test_a_changed_definition_starts_over(outcomes, text, count):
    kb = chain()
    kb.add("edge(3, 4).")
    kb.add(text)
    assert (len(kb.query("path(X, Y)")), outcomes) == (count, [])


def test_a_large_change_starts_over(outcomes, monkeypatch):
    monkeypatch.setattr(maintenance, "_ALWAYS_AFFORDABLE", 0)
    kb = chain()
    kb.add("edge(3, 4). edge(4, 1).")
    assert (len(kb.query("path(X, Y)")), outcomes) == (16, [False])


def test_the_old_rows_are_freed_before_starting_over(monkeypatch):
    monkeypatch.setattr(maintenance, "_ALWAYS_AFFORDABLE", 0)
    monkeypatch.setattr(maintenance, "_WORTH_INDEXING", 0)
    kb = chain()
    old = weakref.ref(kb.query("path(X, Y)")._relation)
    with memory.without_collection():
        kb.add("edge(3, 4). edge(4, 1).")
        assert (len(kb.query("path(X, Y)")), old()) == (16, None)


def test_a_patched_relation_can_be_joined():
    kb = loaded(CLOSURES[0], *(f"edge({node}, {node + 1})." for node in range(5)))
    assert len(kb.query("path(X, Y)")) == 15
    kb.retract("edge(4, 5).")
    assert len(kb.query("path(X, Y)")) == 10
    assert list(kb.query("path(2, Y)")) == [(3,), (4,)]


def test_a_failed_edit_changes_nothing():
    kb = chain()
    kb.add("edge(3, 4).")
    with pytest.raises(ProgramError, match="no program states"):
        kb.retract("edge(1, 2). edge(7, 7).")
    assert len(kb.query("path(X, Y)")) == 6


@pytest.mark.parametrize("calls", range(0, 12, 2))
def test_an_interrupted_query_leaves_the_answers_right(monkeypatch, calls):
    rules, edit = CLOSURES[0] + "oneway(X, Y) :- path(X, Y), not path(Y, X).", "edge(3, 2). edge(3, 4)."
    kb = loaded(rules, "edge(1, 2). edge(2, 3).")
    assert len(kb.query("oneway(X, Y)")) == 3
    kb.add(edit)
    kb.retract("edge(1, 2).")
    countdown = iter(range(calls))

    def interrupt(*_):
        if next(countdown, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(maintenance._Allowance, "spend", interrupt)
        with pytest.raises(KeyboardInterrupt):
            kb.query("oneway(X, Y)")
    assert list(kb.query("oneway(X, Y)")) == [(2, 4), (3, 4)]
    assert len(kb.query("path(X, Y)")) == 6


def test_a_new_fact_without_a_result_is_reported_once():
    kb = loaded("n(1). n(2). share(X, Y) :- n(X), Y = 2 / X.")
    assert len(kb.query("share(X, Y)")) == 2
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for fact, count in (("n(0).", 2), ("n(4).", 3)):
            kb.add(fact)
            assert len(kb.query("share(X, Y)")) == count
    assert ["share/2" in str(each.message) for each in caught] == [True]


def test_an_overflow_is_an_error_until_its_fact_is_retracted():
    kb = loaded("n(2). square(Y) :- n(X), Y = X * X.")
    assert list(kb.query("square(Y)")) == [(4,)]
    kb.add("n(10000000000).")
    with pytest.raises(EvaluationError, match="overflow"):
        kb.query("square(Y)")
    kb.retract("n(10000000000).")
    assert list(kb.query("square(Y)")) == [(4,)]


def test_a_recursion_that_invents_numbers_keeps_its_budget():
    kb = loaded("edge(1, 2). far(1, 0). far(Y, M) :- far(X, N), edge(X, Y), M = N + 1.", max_rounds=20)
    assert len(kb.query("far(X, N)")) == 2
    kb.add("edge(2, 1).")
    with pytest.raises(LimitError, match="inventing numbers"):
        kb.query("far(X, N)")


def test_a_sum_still_counts_the_repeated_rows_of_a_table(tmp_path):
    (path := tmp_path / "sale.csv").write_text("shop,amount\na,5\na,5\nb,1\n")
    kb = rl.load(path)
    kb.add("open(b). total(S, T) :- open(S), T = sum { A : sale(S, A) }.")
    assert list(kb.query("total(S, T)")) == [("b", 1)]
    kb.add("open(a).")
    assert list(kb.query("total(S, T)")) == [("a", 10), ("b", 1)]
