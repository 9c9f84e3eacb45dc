"""Programs with helpers are planted in small worlds, and what is learned is judged in larger ones."""

import random
from itertools import product

import pytest

from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.learning.driver import learn
from rulelearn.search.invention.folding import folded
from rulelearn.tasks.relational import relational_task

CLOSURE = "c(X, Y) :- e(X, Y). c(X, Y) :- e(X, Z), c(Z, Y). "
UNION = "u(X, Y) :- e(X, Y). u(X, Y) :- f(X, Y). "
CYCLE = CLOSURE + "t(X) :- c(X, X)."
READY = "h(X) :- e(X, Y), not ok(Y). t(X) :- node(X), not h(X)."
GRANDPARENT = UNION + "t(X, Y) :- u(X, Z), u(Z, Y)."


class World:
    """Several random graphs, and the tuples within each of which a planted program holds."""

    def __init__(self, planted, seed=0, size=8, graphs=None):
        draw, arity = random.Random(seed), 2 if "t(X, Y)" in planted else 1
        self.goal, self.universe, lines = "t(X, Y)" if arity == 2 else "t(X)", [], []
        links = "ef" if "f(" in planted else "e"
        for graph in range(graphs or (4 if arity == 2 else 16)):
            nodes = [f"n{graph}_{each}" for each in range(size)]
            self.universe += product(nodes, repeat=arity)
            lines += [f"node({each})." for each in nodes] + [f"ok({each})." for each in nodes if draw.random() < 0.7]
            lines += ["{}({}, {}).".format(draw.choice(links), *draw.sample(nodes, 2)) for _ in range(size + 2)]
        self.background = "\n".join(lines)
        self.true = self.answers(planted)

    def answers(self, program):
        return set(knowledge_of(self.background, program).query(self.goal)) & set(self.universe)

    def text(self, noise=0.0):
        draw = random.Random(1)
        labels = ("pos" if (each in self.true) != (draw.random() < noise) else "neg" for each in self.universe)
        pairs = zip(labels, self.universe, strict=True)
        return self.background + "".join(f"\n{label}(t({', '.join(each)}))." for label, each in pairs)


def knowledge_of(*texts):
    knowledge = Knowledge()
    for text in texts:
        knowledge.add_text(text)
    return knowledge


def rules_of(text):
    return [each for each in parse_program(text) if isinstance(each, Rule)]


def defined(model):
    return {rule.head.name for rule in rules_of(model.text)}


def assert_means(model, planted):
    unseen = World(planted, seed=1, size=14)
    assert unseen.answers(model.text) == unseen.true != set()


@pytest.mark.parametrize(
    ("planted", "helpers"),
    [
        (GRANDPARENT, {"e_or_f"}),
        (CYCLE, {"e_closure"}),
        ("h(X) :- f(Y, X), not ok(Y). t(X) :- e(X, Y), not h(Y).", {"f_from_not_ok"}),
        (READY, {"e_not_ok"}),
        (CLOSURE + "h(X) :- c(X, Y), not ok(Y). t(X) :- node(X), not h(X).", {"e_closure", "e_closure_not_ok"}),
    ],
)
def test_a_planted_helper_is_found(planted, helpers):
    model = learn(knowledge_of(World(planted).text()))
    assert defined(model) == {"t", *helpers}
    assert_means(model, planted)


@pytest.mark.slow
def test_a_helper_is_found_through_noise():
    assert_means(learn(knowledge_of(World(READY).text(noise=0.05))), READY)


@pytest.mark.parametrize("noise", [0.15, 0.5])
def test_noise_invents_nothing(noise):
    assert defined(learn(knowledge_of(World("t(X) :- e(X, Y), ok(Y).").text(noise)))) <= {"t"}


def test_a_helper_avoids_the_names_of_the_user():
    model = learn(knowledge_of(World(CYCLE).text(), "e_closure(a, b, c)."), ignore=["e_closure"])
    assert defined(model) == {"t", "e_closure_2"}


@pytest.mark.parametrize(
    ("planted", "limits", "names"),
    [
        (GRANDPARENT, "enable_pi. max_clauses(3). body_pred(f, 2).", {"t", "e_or_f"}),
        (GRANDPARENT, "max_clauses(4). body_pred(f, 2).", {"t"}),
        ("t(X, Y) :- e(X, A), e(A, B), e(B, C), e(C, Y).", "enable_pi. max_clauses(3).", {"t", "e_e"}),
    ],
)
def test_a_bias_allows_helpers_and_limits_them(tmp_path, planted, limits, names):
    (bias := tmp_path / "bias.pl").write_text(f"head_pred(t, 2). body_pred(e, 2). max_vars(3). max_body(2). {limits}")
    model = learn(knowledge_of(World(planted).text()), bias=bias)
    assert defined(model) == names
    assert max(len(rule.body) for rule in rules_of(model.text)) == 2
    assert_means(model, planted)


def test_helpers_are_learned_around_a_pinned_rule(tmp_path):
    (pin := tmp_path / "pin.dl").write_text(mine := "t(X) :- node(X), not ok(X).")
    model = learn(knowledge_of(World(CYCLE + mine).text()), pin=pin)
    assert defined(model) == {"t", "e_closure"}
    assert_means(model, CYCLE + mine)


@pytest.mark.slow
def test_learning_again_beside_a_model_ignores_its_helpers():
    model = learn(knowledge_of(text := World(READY).text()))
    assert learn(knowledge_of(text, model.text)).text == model.text


def test_a_learner_of_tables_is_handed_the_helpers():
    assert_means(learn(knowledge_of(World(CYCLE).text()), learner="tree"), CYCLE)


def folding(program):
    world = World(program)
    task = relational_task(knowledge_of(world.text()), Predicate("t", 2))
    return world, folded(rules_of(program), task)


def test_rules_that_differ_in_one_literal_become_one():
    world, rules = folding("".join(f"t(X, Y) :- e(X, Z), ok(Z), {each}(Z, Y), X != Y. " for each in "ef"))
    assert [rule.head.name for rule in rules] == ["t", "e_or_f", "e_or_f"]
    assert world.answers("\n".join(map(show, rules))) == world.true != set()


def test_folding_keeps_the_meaning_of_random_programs():
    draw, shortened = random.Random(0), 0
    tests = ["ok(Z)", "not ok(Y)", "f(Z, _)", "not f(_, X)", "X != Y", "f(Y, W), ok(W)", "not e(Y, X)", "e(W, X)"]
    for _ in range(12):
        bodies = (", ".join(["e(X, Z)", f"{draw.choice('ef')}(Z, Y)", *draw.sample(tests, 3)]) for _ in range(5))
        program = "".join(f"t(X, Y) :- {body}. " for body in bodies)
        world, rules = folding(program)
        assert world.answers("\n".join(map(show, rules))) == world.true
        shortened += rules != rules_of(program)
    assert shortened > 3
