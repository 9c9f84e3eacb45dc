import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.core.bitset import pack
from rulelearn.core.relation import Relation
from rulelearn.search.bindings import Bindings, Tally, spread


@given(st.integers(0, 20), st.integers(1, 150), st.integers(0, 1000))
def test_spreading_equals_indexing(rows, size, seed):
    random = np.random.default_rng(seed)
    passes, origins = random.random((rows, 7)) < 0.5, random.integers(0, 7, size)
    assert np.array_equal(spread(passes, origins), pack(passes[:, origins]))


def test_a_join_that_would_blow_up_keeps_whole_examples_and_scales_its_counts():
    is_positive = np.arange(400) < 100
    examples = Bindings.of_examples(np.arange(400, dtype=np.int32)[None], is_positive, 1000)
    ten_each = Relation(np.stack(np.divmod(np.arange(4000, dtype=np.int32), 10)))

    joined, _ = examples.join(ten_each.index((0,)), [0], [1], 1000)

    assert len(joined) == 1000
    assert set(np.bincount(joined.example)) == {0, 10}
    tally = Tally(joined, is_positive)
    assert (tally.most_right, tally.right_scale, tally.wrong_scale) == (100, 2, 6)
