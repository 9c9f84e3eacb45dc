import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from rulelearn.learners.scorecard.fitting import Columns, Fit
from rulelearn.learners.scorecard.losses import LogLoss, SquaredLoss
from rulelearn.learners.scorecard.validation import sample_of

SIZE = 300


@pytest.mark.parametrize("classes", [2, 3])
def test_points_are_those_that_a_general_optimiser_finds(classes):
    random, bases = np.random.default_rng(classes), 1 if classes == 2 else classes
    rules, weights = (random.random((4, SIZE)) < 0.4) * 1.0, random.integers(1, 4, SIZE) * 1.0
    codes, outputs = (rules[0] + random.integers(0, 2, SIZE) * rules[1]).astype(int) % classes, np.arange(4) % bases
    fit = Fit.of(LogLoss.of(codes, classes, weights), np.vstack([np.ones((bases, SIZE)), rules]), outputs, 5)

    def objective(points):
        scores = np.zeros((classes, SIZE))
        scores[-bases:] += points[:bases, None]
        np.add.at(scores, classes - bases + outputs, points[bases:, None] * rules)
        return fit.penalty * (points[bases:] ** 2).sum() / 2 - weights @ log_softmax(scores, 0)[codes, range(SIZE)]

    assert fit.points[bases:] == pytest.approx(minimize(objective, np.zeros(bases + 4)).x[bases:], abs=0.01)


def test_a_rule_gains_what_least_squares_would_with_it():
    random = np.random.default_rng(0)
    values = np.vstack([np.ones(SIZE), random.random((3, SIZE)).cumsum(axis=0)])
    loss = SquaredLoss.of(values[1] - values[3] + random.normal(size=SIZE), np.ones(SIZE))
    fit = Fit.of(loss, values[:3], [0, 0], 1e-9)
    without, with_it = (np.linalg.lstsq(values[:end].T, loss.targets[0])[1][0] for end in (3, 4))
    rival = Columns.of(values[3:], [0], loss.weights)
    assert fit.gains(rival)[0] * fit.dispersion == pytest.approx(with_it - without, rel=1e-3)
    grown = fit.with_rule(rival)
    assert grown.costs()[-1] * grown.dispersion == pytest.approx(without - with_it, rel=1e-3)


def test_a_sample_of_many_rows_keeps_a_rare_class_whole_and_its_share():
    strata = (np.arange(100_000) < 200).astype(np.intp)
    rows, by_fold = sample_of(np.arange(100_000, dtype=np.uint64), strata, np.ones(100_000), 0)
    assert len(rows) < 50_000
    assert strata[rows].sum() == 200
    assert by_fold @ strata[rows] / by_fold.sum(axis=1) == pytest.approx([0.002] * 5, rel=0.01)
