import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.core.bitset import pack
from rulelearn.core.relation import Relation
from rulelearn.learners.rules.relational import bindings as module
from rulelearn.learners.rules.relational.bindings import Bindings, Tally


@given(st.lists(st.sampled_from([0, 1, 2, 5, 63, 64, 65, 200]), min_size=1, max_size=12), st.integers(0, 1000))
def test_counting_by_carries_equals_counting_by_sets(sizes, seed):
    random = np.random.default_rng(seed)
    example = np.repeat(np.arange(len(sizes)), sizes)
    is_positive = random.random(len(sizes)) < 0.5
    left = is_positive & (random.random(len(sizes)) < 0.8)
    bindings = Bindings(np.zeros((1, len(example)), np.int32), example, is_positive, np.ones(len(sizes), bool))
    body = random.random(len(example)) < 0.7
    filters = random.random((4, len(example))) < np.array([[0], [0.01], [0.3], [1]])

    covered = [set(example[body & each]) for each in filters]
    expected = [[sum(left[e] for e in each), sum(not is_positive[e] for e in each)] for each in covered]
    assert Tally(bindings, left).count(pack(body), pack(filters)).tolist() == expected


def test_a_join_that_would_blow_up_keeps_whole_examples_and_scales_its_counts(monkeypatch):
    monkeypatch.setattr(module, "MOST_BINDINGS", 1000)
    is_positive = np.arange(400) < 100
    examples = Bindings.of_examples(np.arange(400, dtype=np.int32)[None], is_positive)
    ten_each = Relation(np.stack(np.divmod(np.arange(4000, dtype=np.int32), 10)))

    joined, _ = examples.join(ten_each.index((0,)), [0], [1])

    assert len(joined) == 1000
    assert set(np.bincount(joined.example)) == {0, 10}
    tally = Tally(joined, is_positive)
    assert tally.count(tally.counted, tally.counted[None]).tolist() == [[100, 300]]
