import random

from rulelearn.language.names import FreshNames
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import variables


def test_no_name_is_given_twice_whatever_its_case():
    draw, taken = random.Random(0), ["a", "A_2", "b_3"]
    names = FreshNames(taken, key=str.casefold)
    given = [names.fresh(draw.choice(["a", "A", "a_2", "b", "a_2_2"])) for _ in range(200)]
    assert len({each.casefold() for each in (*taken, *given)}) == len(taken) + len(given)


def test_any_text_gives_a_variable_that_the_parser_reads():
    names = FreshNames()
    made = [names.variable(each) for each in ("", "_", "9", "größe", "a b", "a_b", "Ω")]
    listed = ", ".join(each.name for each in made)
    (rule,) = parse_program(f"p({listed}) :- q({listed}).")
    assert list(dict.fromkeys(variables(rule.head))) == made
