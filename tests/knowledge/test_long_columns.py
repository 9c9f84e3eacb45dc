import random

import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.language.symbols import Symbols

NAMES = [f"{stem}{number}" for stem in ("n", "née_", "long_" * 4, "long_" * 20) for number in range(40)]


def spelt(rows):
    return "".join(f"r({first}, {second}).\n" for first, second in rows)


@pytest.mark.parametrize("odd", [None, 0, 700, 1500])
def test_long_columns_of_symbols_keep_their_values_and_order(odd):
    chance = random.Random(odd)
    rows = [(chance.choice(NAMES), chance.choice(NAMES)) for _ in range(1500)]
    text = spelt(rows)
    if odd is not None:  # a fact that ends the run, with a number for one column
        text = f"{spelt(rows[:odd])}r(n1, (7)).\n{spelt(rows[odd:])}"
        rows.insert(odd, ("n1", 7))
    (facts,) = parse_program(text)
    assert isinstance(facts.columns[0], Symbols) == (odd is None)
    assert facts.columns == tuple(map(list, zip(*rows, strict=True)))
    assert parse_program(show(facts)) == [facts]
    kb = rl.load()
    kb.add(text)
    assert set(kb.query("r(X, Y)")) == set(rows)
