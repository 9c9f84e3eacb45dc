import random

import numpy as np
import pytest

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.repeats import first_places, numbered
from rulelearn.core.rows import BATCH
from rulelearn.terms import ground_term


@pytest.mark.parametrize(("size", "kinds"), [(0, 1), (1, 1), (2, 9), (50, 7), (999, 2**40), (40_000, 15_000)])
@pytest.mark.parametrize("shift", [0, 24])
def test_words_are_numbered_as_a_dict_numbers_them(size, kinds, shift):
    words = np.random.default_rng(size).integers(0, kinds, size).astype(np.uint64) << np.uint64(shift)
    seen = {}
    expected = [seen.setdefault(word, place) for place, word in enumerate(words.tolist())]
    assert first_places(words).tolist() == expected
    distinct, numbers = numbered(first_places(words))
    assert (distinct.tolist(), distinct[numbers].tolist()) == (list(seen.values()), expected)


@pytest.mark.parametrize(
    "others",
    [[], [7, 7.0, 2.5, -1, 2**40, "7"], [-1, -2], [ground_term("f", ["a"])], [ground_term("f", ["a"]), "f(a)"]],
    ids=["symbols", "numbers", "numbers of one hash", "a term", "a term and a symbol of one hash"],
)
def test_a_long_column_is_encoded_as_value_by_value(others):
    values = random.Random(0).choices([*(f"n{each}" for each in range(900)), *others], k=20_000)
    at_once, in_turn = Dictionary(), Dictionary()
    assert at_once.encode("n5") == in_turn.encode("n5")
    codes = at_once.encode_all(values)
    assert codes.tolist() == list(map(in_turn.encode, values)) == list(map(at_once.encode, values))
    assert at_once.decode_all(codes) == values


def test_rows_in_order_may_still_repeat():
    rows = np.tile(np.arange(BATCH + 9, dtype=np.int32), (2, 1))
    assert len(Relation.distinct(rows)) == BATCH + 9
    rows[:, -1] = rows[:, -2]
    assert len(Relation.distinct(rows)) == BATCH + 8
