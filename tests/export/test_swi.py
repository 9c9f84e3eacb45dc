"""SWI-Prolog itself runs what is exported."""

import json
import subprocess
import warnings

import pytest

import rulelearn as rl
from rulelearn.api import open_knowledge
from rulelearn.errors import ProgramError, RulelearnWarning
from rulelearn.export.swi import to_prolog
from rulelearn.language.printer import show
from rulelearn.sources.options import TableOptions
from rulelearn.values import sort_key
from tests.engine import orders, repeats
from tests.engine.programs import RandomProgram
from tests.engine.tables import RandomDatabase, RandomRules

# A symbol is printed as the list of its characters' codes, so that each line is JSON.
PRINTER = """
:- module(printer, []).
:- set_module(base(system)).
cell(X, Y) :- ( atom(X) -> atom_codes(X, Y) ; Y = X ).
rows(Name) :-
    current_predicate(user:Name/Arity), length(Row, Arity), Goal =.. [Name|Row],
    findall(Cells, (user:Goal, maplist(cell, Row, Cells)), Rows), writeq(Rows), nl.
all(Count) :- forall((between(1, Count, N), atom_concat(rl_answer_, N, Name)), rows(Name)), halt.
"""


def json_text(text):
    return json.dumps(text, ensure_ascii=False)


def knowledge_of(text, *sources):
    knowledge = open_knowledge(sources, TableOptions())
    knowledge.add_text(text)
    return knowledge


def swipl(*arguments):
    done = subprocess.run(["swipl", "-f", "none", *arguments], capture_output=True, text=True, input="", timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def agreed(tmp_path):
    """The answers to a program's own queries, which must be the same in both."""

    def compare(text, *sources):
        with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
            knowledge = knowledge_of(text, *sources)
            ours = [list(knowledge.query(each)) for each in knowledge.queries]
            (tmp_path / "program.pl").write_text("".join(to_prolog(knowledge)), encoding="utf-8")
        (tmp_path / "printer.pl").write_text(PRINTER)
        lines = swipl("-g", f"printer:all({len(ours)})", tmp_path / "printer.pl", tmp_path / "program.pl").splitlines()
        for line, expected, query in zip(lines, ours, knowledge.queries, strict=True):
            rows = [tuple("".join(map(chr, x)) if isinstance(x, list) else x for x in row) for row in json.loads(line)]
            assert repr(sorted(rows, key=lambda row: [*map(sort_key, row)])) == repr(expected), show(query)
        return ours

    return compare


VALUES = """n(-7). n(0). n(2). n(4). n(2.5). n(-0.1). n(1e30). n(pi). n("B"). n("é"). n("東"). n("2025-03-31").
n("2025-02-30"). n("1969-01-01 18:00"). n("2024-02-29T06:00:30"). n("2025-3-1"). m(1, 2). m(1, 4). m(2, 4). m(2, a).
m(4, a). m(4, b). small(X) :- n(X), X < 9. :- dynamic none/1. pos(m(1, 2)). pos(m(X, X)) :- m(X, _). pos(a).
:- ordered(o/2). o(0, zero). o(X, big) :- n(X), X > 2 with big=0.75. o(X, Y) :- m(X, Y). o(X, other) :- n(X).
"""


@pytest.mark.servers
@pytest.mark.parametrize(
    "goal",
    [
        *(f"Z = X {operator} Y, small(X), small(Y)" for operator in ["+", "-", "*", "/", "//", "div", "mod"]),
        *(f"small(X), {function}(X) > 0.9" for function in ["abs", "exp", "log", "sqrt", "-"]),
        *(f"n(X), V = {f} {{ Y : m(X, Y) }}" for f in ["count", "sum", "min", "max", "mean", "latest(2)"]),
        *(f"n(X), n(Y), X {operator} Y" for operator in ["=", "!=", "<", "<=", ">", ">="]),
        "n(X), n(Y), min(X, Y) = Z, max(X, -3) - -1 != 3",
        'n(X), X >= "a"',
        "n(X), D = days(X)",
        "n(X), Y = year(X), M = month(X), W = weekday(X), H = hour(X)",
        "n(X), m(Y, _), D = days(1968 + Y, X, 27 + Y)",
        'n(X), X >= "", V = latest(3) { Y : n(Y), Y < X }',
        "n(X), 1 < count { Y : m(X, Y), not none(Y) }",
        "not m(É, _), n(É), m(_Y, _), n(_Y)",
        "o(X, Y)",
        "o(X, other)",
        "probability_o(X, Y, P)",
        "pos(m(X, Y)), pos(Z)",
    ],
)
def test_same_answers(agreed, goal):
    assert all(agreed(f"{VALUES} ?- {goal}."))


@pytest.mark.servers
@pytest.mark.parametrize("seed", range(60))
def test_random_programs(agreed, seed):
    program = RandomProgram(seed)
    goals = [program.written(name, terms) for name in reversed(program.arities) for terms in program.goals(name)]
    assert any(agreed(program.text + "".join(f"\n?- {goal}." for goal in goals)))


@pytest.mark.servers
@pytest.mark.parametrize("seed", range(20))
def test_random_rules_over_random_tables(agreed, tmp_path, seed):
    rules = RandomRules(seed)
    queries = "".join(f"\n?- {goal}." for goal in [*rules.goals, "tags(C, L)"])
    assert any(agreed(rules.text + queries, RandomDatabase(seed).save(tmp_path / "shop")))


@pytest.mark.servers
def test_text_stays_text(agreed):
    texts = ["it's", "end\\", "\\'", "a').\n:- halt(3). q('b", "X", "", "%", "/*", "f(x)", "[]", "{}", "\x1b", "\0"]
    texts += ['"', "-", ",", "|", ".", "is", "dynamic", "public", "table", "end_of_file", "2", "\U0001f600", "\u2028"]
    rules = "".join(f"q({each}). r(X) :- q(X), {each} = X, X >= {each}. " for each in map(json_text, texts))
    assert len(agreed(rules + "?- r(X).")[0]) == len(texts)


@pytest.mark.servers
@pytest.mark.parametrize("definition", ["{}.", "{} :- yes."])
def test_any_name_of_the_system_can_be_a_predicate(agreed, definition):
    listing = "forall((member(M,[system,user]), current_predicate(M:N/A)), format('~w ~w~n', [N, A]))"
    found = {tuple(line.rsplit(" ", 1)) for line in swipl("-g", listing, "-t", "halt").splitlines()}
    found |= {("end_of_file", "0"), ("member", "2"), ("append", "3"), ("rl_is", "2"), (":-", "1"), ("public", "0")}
    found = sorted(each for each in found if each[0][0] != "$" and "\\" not in each[0])
    heads = [f"'{name}'" + f"({', '.join('a' * int(arity))})" * (arity != "0") for name, arity in found]
    uses = "".join(f"q({place}) :- {head}.\n" for place, head in enumerate(heads))
    queries = '?- q(X). ?- N = max { X : q(X) }, M = mean { X : q(X) }, D = days("2025-03-31") mod 7.'
    answers = agreed(uses + "yes. " + "\n".join(map(definition.format, heads)) + queries)
    assert len(answers[0]) == len(heads) > 500


@pytest.mark.servers
@pytest.mark.parametrize("learner", ["rules", "tree"])
def test_a_model_with_its_table(agreed, tmp_path, learner):
    rows = (f"{i},{i % 7 or ''},{'ab'[i % 2]},{'yes' if i % 7 > 3 and i % 2 else 'no'}\n" for i in range(60))
    (table := tmp_path / "t.csv").write_text("id,length,name,close\n" + "".join(rows))
    rl.learn(rl.load(table), target="close", learner=learner).save(tmp_path / "model.dl")
    (predicate,) = knowledge_of("", table, tmp_path / "model.dl").models
    assert agreed(f"?- {show(predicate.open_atom)}.", table, tmp_path / "model.dl")[0]


def test_a_built_in_name_is_changed_with_a_warning():
    with pytest.warns(RulelearnWarning, match="length/2 is written as my_length"):
        assert "my_length(a, 2).\n" in to_prolog(knowledge_of("length(a, 2)."))


@pytest.mark.parametrize(("text", "reason"), [("0.5::a.", "probabilistic"), ("q(X) :- r(X).", "nothing defines r/1")])
def test_refusals(text, reason):
    with pytest.raises(ProgramError, match=reason):
        to_prolog(knowledge_of(text))


@pytest.mark.servers
@pytest.mark.parametrize("program", repeats.PROGRAMS)
def test_repeated_rows_each_count(agreed, tmp_path, program):
    assert all(agreed(program + "".join(f"\n?- {goal}." for goal in repeats.GOALS), repeats.save(tmp_path)))


@pytest.mark.servers
@pytest.mark.parametrize(("facts", "goals"), [(orders.TIMES, orders.TIME_GOALS), (orders.LARGE, orders.LARGE_GOALS)])
def test_moments_and_large_numbers_keep_their_order(agreed, facts, goals):
    assert all(agreed(facts + "".join(f"\n?- {goal}." for goal in goals)))


@pytest.mark.servers
def test_least_and_greatest_values(agreed):
    text = """:- table cost(_, _, min), top(max, _).
        road(a, b, 4). road(b, c, 1.5). road(c, a, 1). road(a, c, 7). cost(b, a, 2). top(1, a). top(2, a).
        cost(X, Y, C) :- road(X, Y, C).
        cost(X, Z, C) :- cost(X, Y, A), road(Y, Z, B), C is A + B.
        ?- cost(a, Y, C). ?- cost(a, Y, 7). ?- cost(X, Y, C). ?- top(V, K)."""
    first, worse, *_ = agreed(text)
    assert (first, worse) == ([("a", 6.5), ("b", 4), ("c", 5.5)], [])
