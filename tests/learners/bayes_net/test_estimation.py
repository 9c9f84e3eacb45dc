from itertools import islice

import numpy as np
import pytest

from rulelearn.learners.bayes_net.estimation import estimate, improvements
from rulelearn.learners.bayes_net.missing_data import IncompleteSample
from rulelearn.learners.bayes_net.sample import tally
from rulelearn.search.budget import Run
from tests.learners.bayes_net.generated import draw, random_network


@pytest.mark.parametrize("prior", [0, 1])
@pytest.mark.parametrize("seed", range(3))
def test_no_step_of_em_is_downhill_and_every_row_counts(seed, prior):
    sizes, structure, tables = random_network(seed)
    incomplete = IncompleteSample(tally(sizes, draw(structure, tables, 100, seed, missing=0.4)), structure)
    steps = list(
        islice(improvements(incomplete, [np.full(each.shape, 1 / each.shape[-1]) for each in tables], prior, 1), 20)
    )
    assert np.diff([step.objective for step in steps]).min() > -1e-9
    assert steps[-1].objective > steps[0].objective
    assert [count.sum() for count in incomplete.expect(steps[-1].model).counts] == pytest.approx([100] * 5)


def test_a_hidden_cause_is_recovered():
    structure = ((), (0,), (0,), (0,), (0,))
    tables = [np.array([0.3, 0.7])] + [np.array([[0.9, 0.1], [0.15, 0.85]])] * 4
    codes = draw(structure, tables, 3000, 0)
    codes[0] = -1
    sample = tally((2,) * 5, codes)
    found = estimate(sample, structure, 0, 200, Run())
    assert found.has_converged
    assert found.log_likelihood >= IncompleteSample(sample, structure).expect(tables).log_likelihood
    assert sorted(found.model[0]) == pytest.approx([0.3, 0.7], abs=0.03)
