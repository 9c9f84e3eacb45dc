import pytest

from rulelearn.backends.narrowing import narrowed
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_goal
from rulelearn.language.syntax import Predicate

ROADS = "road(a, b). road(b, c). road(c, d). reach(X, Y) :- road(X, Y). "
LEFT, RIGHT = "reach(X, Y) :- reach(X, Z), road(Z, Y). ", "reach(X, Y) :- road(X, Z), reach(Z, Y). "


@pytest.mark.parametrize(
    ("rules", "goal", "derived"),
    [
        (LEFT, "reach(b, Y)", 2),
        (RIGHT, "reach(X, b)", 1),
        (LEFT, "road(_, Y), not reach(c, Y)", 1),
        (RIGHT, "reach(b, Y)", 6),
        (LEFT + RIGHT, "reach(b, Y)", 6),
        (LEFT, "reach(b, Y), reach(a, Y)", 6),
        (LEFT + "far(X) :- reach(X, d).", "reach(a, Y), far(Y)", 6),
        (LEFT + "reach(z, a).", "reach(z, Y)", 10),
    ],
)
def test_answers_stay_while_less_is_derived(rules, goal, derived):
    knowledge = Knowledge()
    knowledge.add_text(ROADS + rules)
    view = narrowed(knowledge, parse_goal(goal).body)
    assert list(view.query(goal)) == list(knowledge.query(goal))
    assert len(view.relation(Predicate("reach", 2))) == derived
