import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from rulelearn.evaluation.scores import Score, compare
from rulelearn.evaluation.statistics import corrected_t, mcnemar, wilson


@pytest.mark.parametrize(
    ("wrong", "total", "published"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilson_gives_the_intervals_of_newcombe_1998(wrong, total, published):
    assert wilson(wrong, total) == pytest.approx(published, abs=5e-5)


def test_wilson_agrees_with_scipy():
    for wrong in range(8):
        assert wilson(wrong, 7) == pytest.approx(tuple(stats.binomtest(wrong, 7).proportion_ci(method="wilson")))


@pytest.mark.parametrize(("first", "second"), [(0, 1), (0, 9), (3, 3), (6, 16), (59, 121), (5000, 4800)])
def test_mcnemar_is_the_exact_binomial_test(first, second):
    assert mcnemar(first, second) == pytest.approx(stats.binomtest(first, first + second).pvalue)


def test_the_corrected_t_is_the_paired_t_with_a_larger_variance():
    differences = np.random.default_rng(0).normal(0.02, 0.02, 10)
    plain = stats.ttest_1samp(differences, 0).statistic
    assert corrected_t(differences) == pytest.approx(2 * stats.t.sf(plain / np.sqrt(1 + 10 / 9), 9))


def test_folds_take_the_t_test_unless_they_all_differ_alike():
    folds = [np.arange(2), np.arange(2, 4)]
    wrong = {"a": np.array([1, 0, 1, 0], bool), "b": np.zeros(4, bool), "c": np.array([1, 1, 1, 0], bool)}
    assert compare("a", "b", wrong, folds) == ("a", "b", 0.5, pytest.approx(0.5), "McNemar")
    assert compare("b", "c", wrong, folds) == ("b", "c", -0.75, pytest.approx(1 / 3), "corrected t")


def test_figures_by_class_agree_with_scikit_learn():
    truths, guesses = np.random.default_rng(1).integers([[4], [3]], size=(2, 200))
    counts = metrics.confusion_matrix(truths, guesses)
    score = Score({place: int(counts[place]) for place in np.ndindex(counts.shape)}, None, [], 0, None)
    expected = metrics.precision_recall_fscore_support(truths, guesses, zero_division=np.nan)[:3]
    np.testing.assert_allclose(np.array(list(score.classes.values()), float).T, expected)
    assert score.error == pytest.approx(metrics.zero_one_loss(truths, guesses))
