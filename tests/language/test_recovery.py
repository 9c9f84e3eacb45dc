import random

import pytest

from rulelearn.errors import RulelearnError
from rulelearn.language.parser import parse_program
from rulelearn.language.recovery import MAX_FAULTS, parse_past_faults

SOUND = ["r{}(X) :- p(X, 1.5), not q(X).", 'r{}(X) :-\n    p(X, "a. b"),  % it\'s so.\n    q(X).', "?- r{}(X)."]
BROKEN = ["p(a b).", "p(a.", 'p("a).', "p(a)", "p(X) :- q(X),, r(X).", "P(a).", "p(a) :- q;; r.", "p(“a”).", "p(a))."]


@pytest.mark.parametrize("seed", range(40))
def test_each_broken_clause_gives_one_fault_and_the_others_are_read(seed):
    clauses = random.Random(seed).choices(SOUND * 3 + BROKEN, k=8)
    sound = [clause.format(place) for place, clause in enumerate(clauses) if clause in SOUND]
    text = "\n".join(clause.format(place) for place, clause in enumerate(clauses))
    lines = [1 + sum(c.count("\n") + 1 for c in clauses[:place]) for place in range(8) if clauses[place] in BROKEN]
    statements, faults = parse_past_faults(text)
    assert statements == parse_program("\n".join(sound))
    assert [fault.error.origin.line for fault in faults] == lines


def test_any_text_has_a_fault_just_when_the_parser_refuses_it():
    chance = random.Random(0)
    for _ in range(1500):
        text = "".join(chance.choices(["p(a)", ".", ". ", "\n", ":-", "'", "%", "/*", "*/", "(", ",", "q", "?-"], k=7))
        statements, faults = parse_past_faults(text)
        if faults:
            with pytest.raises(RulelearnError):
                parse_program(text)
        else:
            assert statements == parse_program(text)


def test_it_gives_up_on_a_file_that_is_no_program():
    _, faults = parse_past_faults("a b.\n" * 5000)
    assert len(faults) == MAX_FAULTS + 1
