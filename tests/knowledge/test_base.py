import pytest

import rulelearn as rl
from rulelearn.core.relation import Relation
from rulelearn.errors import Origin
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.draft import LoadedModel
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Predicate

EDGE, PATH, OTHER = Predicate("edge", 2), Predicate("path", 2), Predicate("other", 1)
GRAPH = """edge(a, b).
edge(b, c). tag(x).
path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), edge(Z, Y).
other(T) :- tag(T).
"""


@pytest.fixture
def knowledge():
    knowledge = Knowledge()
    knowledge.add_text(GRAPH, "graph.dl")
    return knowledge


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("p(X) :- tag(Y).", "nothing binds the variable X"),
        ("tag(X) :- other(X), not other(X).", "depends on itself through not"),
        (':- load("absent.csv").', "cannot read absent.csv"),
        (":- dynamc p/1.", "did you mean dynamic"),
        (":- ordered(path/2).", "cannot be recursive"),
        (":- ordered(other/1). other(y).", "must stand in one file"),
        (":- model(version=1, defines=p/1).", "must be the first statement"),
        ("p(a", "<text>:1"),
    ],
)
def test_a_change_that_fails_changes_nothing(knowledge, fault, message):
    with pytest.raises(rl.RulelearnError, match=message):
        knowledge.add_text("edge(c, d). " + fault)
    assert list(knowledge.query("path(a, Y)")) == [("b",), ("c",)]


def test_only_what_a_goal_depends_on_is_evaluated(knowledge):
    knowledge.add_text("broken(X) :- misspelt(X). huge(Y) :- Y = 9223372036854775807 + 1.")
    assert len(knowledge.query("path(X, Y)")) == 3


def test_a_change_recomputes_only_what_depends_on_it(knowledge):
    other, _ = knowledge.relation(OTHER), knowledge.relation(PATH)
    knowledge.add_text("edge(c, d).")
    assert knowledge.relation(OTHER) is other
    assert len(knowledge.relation(PATH)) == 6


def test_a_view_changes_itself_alone_and_shares_the_rest(knowledge):
    loop = Relation(knowledge.dictionary.encode_all(["z", "z"]).reshape(2, 1))
    view = knowledge.view(hide=[EDGE], facts={EDGE: loop})
    assert list(view.query("path(X, Y)")) == [("z", "z")]
    assert len(knowledge.query("path(X, Y)")) == 3
    assert view.relation(OTHER) is knowledge.relation(OTHER)
    knowledge.add_text("tag(y).")
    assert (len(knowledge.relation(OTHER)), len(view.relation(OTHER))) == (2, 1)


def test_facts_keep_their_file_and_line(knowledge, tmp_path):
    (tmp_path / "ages.csv").write_text("id,age\nann,71\nbob,40\n")
    knowledge.load(tmp_path / "ages.csv")
    assert knowledge.origin(EDGE, ["b", "c"]) == Origin("graph.dl", 2)
    assert knowledge.origin(Predicate("age", 2), ["bob", 40]) == Origin(str(tmp_path / "ages.csv"), 3)
    assert knowledge.origin(PATH, ["a", "b"]) is None


def test_a_table_that_is_loaded_again_replaces_what_followed_from_it(knowledge, tmp_path):
    knowledge.add_text("old(P) :- age(P, A), A > 65.")
    for content, expected in (("id,age\nann,71\n", "ann"), ("id,age\nann,7\nbob,80\n", "bob")):
        (tmp_path / "ages.csv").write_text(content)
        knowledge.load(tmp_path / "ages.csv")
        assert list(knowledge.query("old(P)")) == [(expected,)]


def test_files_may_include_each_other_by_relative_paths(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.dl").write_text(':- include("inner/b.dl"). p(1).')
    (tmp_path / "inner/b.dl").write_text(':- include("../a.dl"). :- load("t.csv", sep=";"). p(X) :- y(_, X).')
    (tmp_path / "inner/t.csv").write_text("x;y\n1;2\n")
    assert list(rl.load(tmp_path / "a.dl").query("p(X)")) == [(1,), (2,)]


def test_a_model_replaces_an_earlier_one_and_leaves_the_users_rules(knowledge):
    header = ":- model(version=1, defines=good/1).\n"
    knowledge.add_text(header + "good(X) :- helper(X). helper(X) :- other(X). other(T) :- tag(T).")
    knowledge.add_text(header + "good(X) :- edge(X, b).")
    assert list(knowledge.query("good(X), other(T)")) == [("a", "x")]
    assert not knowledge.defines(Predicate("helper", 1))


def test_a_fact_has_its_place_among_ordered_rules(knowledge):
    knowledge.add_text(
        ":- ordered(kind/2). kind(a, first). kind(X, source) :- edge(X, _). kind(b, late). kind(c, end)."
    )
    assert list(knowledge.query("kind(X, K)")) == [("a", "first"), ("b", "source"), ("c", "end")]


def test_a_misspelt_value_of_a_unary_fact_gets_the_nearest(tmp_path):
    (tmp_path / "days.csv").write_text("outlook,wind\nsunny,weak\n")
    with pytest.raises(rl.RulelearnError, match="did you mean outlook_sunny/1"):
        rl.load(tmp_path / "days.csv").query("outlook_suny(R)")


class Reversed:
    inputs = (PATH,)

    def evaluate(self, inputs, dictionary):
        return Relation(inputs[PATH].columns[::-1])


def test_a_resolver_can_compute_a_models_predicate():
    knowledge = Knowledge(resolver=lambda statements: LoadedModel(statements, function=Reversed()))
    knowledge.add_text(GRAPH)
    knowledge.add_text(":- model(version=1, defines=back/2).")
    assert list(knowledge.query("back(c, X)")) == [("a",), ("b",)]
    knowledge.add_text("edge(z, c).")
    assert len(knowledge.query("back(c, X)")) == 3


def test_retracting_recomputes_only_what_depends_on_the_clause(knowledge):
    other, _ = knowledge.relation(OTHER), knowledge.relation(PATH)
    knowledge.retract(parse_program("path(A, B) :- path(A, C), edge(C, B)."))
    assert list(knowledge.query("path(a, Y)")) == [("b",)]
    knowledge.retract(parse_program("edge(a, b). edge(b, c)."))
    assert not knowledge.query("path(X, Y)")
    assert knowledge.relation(OTHER) is other


@pytest.mark.parametrize("absent", ["edge(a, z).", "path(a, b).", "path(X, Y) :- edge(Y, X).", "edge(a, X)."])
def test_retracting_what_is_not_there_takes_nothing(knowledge, absent):
    with pytest.raises(rl.RulelearnError):
        knowledge.retract(parse_program("edge(a, b). " + absent))
    assert len(knowledge.relation(EDGE)) == 2
