"""Whatever refinement and simplification make of a safe clause is safe."""

import random

import pytest

from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import Predicate
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.rewriting import is_safe, readable
from rulelearn.search.settings import SearchSettings
from rulelearn.search.simplification import _shorter
from rulelearn.tasks.relational import relational_task


def test_merging_two_calls_leaves_no_blank_in_a_comparison():
    [rule] = parse_program("t(X, Y) :- edge(X, _), edge(X, Z), edge(Y, _), Z != Y.")
    shorter = list(_shorter(rule))
    assert shorter
    for each in shorter:
        check_safety(each)


@pytest.mark.parametrize("seed", range(6))
def test_random_refinements_stay_safe_as_they_are_shortened(seed):
    draw, knowledge = random.Random(seed), Knowledge()
    lines = [f"edge(n{draw.randrange(12)}, n{draw.randrange(12)})." for _ in range(30)]
    lines += [
        f"size(n{n}, {draw.randrange(5)}.5). {'pos' if n % 2 else 'neg'}(t(n{n}, n{n * 5 % 12}))." for n in range(12)
    ]
    knowledge.add_text("\n".join(lines))
    skeletons = RuleSearch(Coverage(relational_task(knowledge, Predicate("t", 2))), SearchSettings(), Run()).skeletons
    skeleton, checked = skeletons.root, 0
    for _ in range(3):
        skeleton = draw.choice(list(skeletons.children(skeleton)))
        for _ in range(20):
            rule = skeletons.rule(skeleton, draw.sample(range(len(skeleton.filters.filters)), 4))
            for each in [rule, *_shorter(rule)] if is_safe(rule) else ():
                check_safety(readable(each))
                checked += 1
    assert checked > 20
