import numpy as np
import pytest
from hypothesis import strategies as st

from rulelearn.core import bitset, cores, partitions
from rulelearn.core.dictionary import Dictionary
from rulelearn.core.kernel import kernel
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import BATCH
from rulelearn.core.tuple_set import TupleSet, number_rows
from rulelearn.values import sort_key
from tests.effort import given_examples

dense = st.integers(-3, 4)
codes = st.sampled_from([dense, dense | st.integers(-300, 300), dense | st.integers(-(2**31) + 1, 2**31 - 1)])


def tuples(data, arity):
    return data.draw(st.lists(st.tuples(*[data.draw(codes)] * arity), max_size=30))


def as_rows(some, arity):
    return np.ascontiguousarray(np.array(some, np.int32).reshape(len(some), arity).T)


def as_tuples(rows):
    return [tuple(row) for row in rows.T.tolist()]


@given_examples(30, 100, st.data(), st.integers(0, 4))
def test_a_tuple_set_keeps_first_appearances_in_order(data, arity):
    found, expected = TupleSet(arity), {}
    for _ in range(4):
        some = tuples(data, arity)
        assert as_tuples(found.add(as_rows(some, arity))) == [row for row in dict.fromkeys(some) if row not in expected]
        expected |= dict.fromkeys(some)
    assert as_tuples(found.finish()) == list(expected)


@given_examples(30, 100, st.data(), st.integers(0, 3))
def test_equal_rows_get_equal_numbers(data, arity):
    some = tuples(data, arity)
    firsts = list(dict.fromkeys(some))
    numbers, count = number_rows(as_rows(some, arity))
    assert (numbers.tolist(), count) == ([firsts.index(row) for row in some], len(firsts))


@given_examples(30, 100, st.data(), st.lists(st.integers(0, 2), unique=True))
def test_an_index_agrees_with_nested_loops(data, key_columns):
    rows, keys = set(tuples(data, 3)), tuples(data, len(key_columns))
    index = Relation(as_rows(sorted(rows), 3)).index(tuple(key_columns))
    expected = [sorted(row for row in rows if tuple(row[column] for column in key_columns) == key) for key in keys]
    keys = as_rows(keys, len(key_columns))
    positions, matches = index.matches(keys)
    assert [as_tuples(index.columns[:, matches[positions == place]]) for place in range(len(expected))] == expected
    assert index.counts(keys).tolist() == [len(each) for each in expected]
    assert index.contains(keys).tolist() == [bool(each) for each in expected]


def test_a_probe_resumes_in_the_middle_of_a_bucket():
    size = BATCH // 2 + 7
    index = Relation(np.array([np.zeros(size), np.arange(size)], np.int32)).index((0,))
    found = list(index.probe(np.array([[0, 5, 0, 0]], np.int32)))
    assert max(len(positions) for positions, _ in found) == BATCH
    assert np.concatenate([positions for positions, _ in found]).tolist() == [0] * size + [2] * size + [3] * size
    assert np.concatenate([matches for _, matches in found]).tolist() == [*range(size)] * 3


def test_a_growing_relation_keeps_few_runs():
    growing = GrowingRelation(1)
    for code in range(200):
        growing.add(np.array([[code, 0]], np.int32))
        assert growing.advance()
        assert growing.recent.columns.tolist() == [[code]]
        assert [each for run in growing.old() for each in run.columns[0]] == [*range(code)]
        assert len(growing.old()) <= 8
    assert not growing.advance()


values = st.text(max_size=2) | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False)


@given_examples(30, 100, st.lists(values))
def test_codes_give_back_their_values_and_their_order(some):
    dictionary = Dictionary()
    encoded = dictionary.encode_all(some)
    assert dictionary.decode_all(encoded) == some
    assert [some[place] for place in np.argsort(dictionary.ranks(encoded))] == sorted(some, key=sort_key)
    np.testing.assert_equal(dictionary.numbers(encoded), [np.nan if isinstance(v, str) else float(v) for v in some])


@pytest.mark.parametrize("numbers", [[2.0, -0.0, 2.5, -1.0, 2.0**31, 1e30], [7, -7, 2**31 - 1, 2**31, 2**62 + 1]])
def test_arrays_of_numbers_get_the_codes_of_single_ones(numbers):
    dictionary = Dictionary()
    assert dictionary.encode_numbers(np.array(numbers)).tolist() == [dictionary.encode(each) for each in numbers]


@kernel
def ones_in(words):
    total = 0
    for word in words:
        total += bitset.popcount(word)
    return total


@given_examples(30, 100, st.lists(st.booleans(), max_size=200))
def test_bitsets_hold_what_was_packed(members):
    bits = bitset.pack(np.array(members, bool))
    assert bitset.unpack(bits, len(members)).tolist() == members
    assert bitset.count(bits) == ones_in.sized(1)(bits) == sum(members)


@pytest.mark.parametrize(("arity", "spread"), [(1, 10**9), (2, 40), (2, 10**9), (3, 300)])
def test_a_tuple_set_stays_right_as_its_tables_grow(arity, spread):
    chance, found, expected = np.random.default_rng(0), TupleSet(arity), {}
    others = chance.integers(-(10**9), 10**9, 90)
    for step in range(1, 9):
        rows = chance.choice(others, (arity, 700)).astype(np.int32)
        rows[0] = np.sort(chance.choice(chance.integers(-spread, spread, 200) * step // 8, 700))
        found.add(rows)
        expected |= dict.fromkeys(as_tuples(rows))
    assert as_tuples(found.finish()) == list(expected)


def test_a_key_is_found_at_the_far_end_of_a_long_bucket():
    rows = np.array([[*range(1, 2001), *[0] * 60], [*[0] * 2000, *range(60)]], np.int32)
    keys = np.array([[0] * 70, range(70)], np.int32)
    assert Relation(rows).index((0, 1)).contains(keys).tolist() == [True] * 60 + [False] * 10


@pytest.mark.parametrize("codes", [range(1500), range(1500, 0, -1), [*range(1500), 1499], [*range(1500), 7], []])
def test_rows_in_order_lose_their_repeats_like_any_others(codes):
    assert Relation.distinct(np.array([codes], np.int32)).columns[0].tolist() == list(dict.fromkeys(codes))


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize(("arity", "spread"), [(1, 10**9), (2, 60), (3, 10**9)])
def test_a_tuple_set_keeps_its_order_on_any_number_of_cores(arity, spread, count, monkeypatch):
    monkeypatch.setattr(cores, "available_cores", lambda: count)
    monkeypatch.setattr(partitions, "_WORTH_SHARING", 100)
    chance, found, expected = np.random.default_rng(0), TupleSet(arity), {}
    firsts, others = chance.integers(-spread, spread, 100), chance.integers(-(10**9), 10**9, 20)
    for step, size in enumerate([20, 400, 3, 400, 400], 1):
        rows = chance.choice(others, (arity, size)).astype(np.int32)
        rows[0] = chance.choice(np.sort(firsts)[-20 * step :], size)
        new = [row for row in dict.fromkeys(as_tuples(rows)) if row not in expected]
        assert as_tuples(found.add(rows)) == new
        expected |= dict.fromkeys(new)
    assert as_tuples(found.finish()) == list(expected)
