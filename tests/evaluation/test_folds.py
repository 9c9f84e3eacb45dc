import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.evaluation.folds import group_folds, group_holdout, stratified_folds, stratified_holdout

NUMBERS = st.lists(st.integers(0, 6), max_size=60).map(lambda more: np.array([*range(7), *more]))


@given(NUMBERS, st.integers(2, 7), st.integers(0, 9))
def test_folds_share_out_every_class_evenly(labels, count, seed):
    folds = stratified_folds(labels, count, seed)
    assert sorted(np.concatenate(folds)) == list(range(len(labels)))
    assert np.ptp([np.bincount(labels[fold], minlength=7) for fold in folds], axis=0).max() <= 1
    assert np.ptp([len(fold) for fold in folds]) <= 1


@given(NUMBERS, st.floats(0.001, 0.999))
def test_a_holdout_takes_its_share_of_every_class(labels, share):
    held = stratified_holdout(labels, share, 0)
    assert 0 < len(set(held)) == len(held) < len(labels)
    assert abs(len(held) - share * len(labels)) <= 1
    assert (abs(np.bincount(labels[held], minlength=7) - np.bincount(labels) * len(held) / len(labels)) <= 1).all()


@given(NUMBERS, st.integers(2, 7))
def test_no_group_is_split(groups, count):
    folds = group_folds(groups, count, 0)
    assert sorted(np.concatenate(folds)) == list(range(len(groups)))
    for held in (*folds, group_holdout(groups, 0.3, 0)):
        assert 0 < len(held) < len(groups)
        assert not set(groups[held]) & set(np.delete(groups, held))
