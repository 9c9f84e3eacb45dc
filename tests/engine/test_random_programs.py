import re

import clingo
import pytest

import rulelearn as rl
from rulelearn.language.syntax import Predicate
from tests.effort import quick_then_slow
from tests.engine import naive
from tests.engine.programs import RandomProgram


def assert_agrees(program, facts_of):
    """Later predicates and bound goals are asked first, so that they are answered on demand."""
    kb = rl.load()
    kb.add(program.text)
    for name, arity in reversed(program.arities.items()):
        facts = facts_of(name, arity)
        for terms in program.goals(name):
            free = [place for place, term in enumerate(terms) if isinstance(term, str)]
            matching = [row for row in facts if all(row[p] == terms[p] for p in range(arity) if p not in free)]
            goal = program.written(name, terms)
            expected = sorted(tuple(row[place] for place in free) for row in matching)
            assert list(kb.query(goal)) == expected, f"{goal} in\n{program.text}"


@pytest.mark.parametrize("seed", quick_then_slow(range(80), 16))
def test_the_engine_agrees_with_naive_evaluation(seed):
    program = RandomProgram(seed)
    facts = naive.evaluate(program.text)
    assert_agrees(program, lambda name, arity: facts[Predicate(name, arity)])


@pytest.mark.parametrize("seed", quick_then_slow(range(100, 140), 8))
def test_the_engine_agrees_with_clingo(seed):
    program = RandomProgram(seed, portable=True)
    control = clingo.Control(["--warn=none"])
    control.add(re.sub(r"\b(count|sum) ", r"#\1 ", program.text))
    control.ground()
    with control.solve(yield_=True) as models:
        symbols = next(iter(models)).symbols(atoms=True)
    assert_agrees(
        program,
        lambda name, arity: {tuple(term.number for term in s.arguments) for s in symbols if s.match(name, arity)},
    )
