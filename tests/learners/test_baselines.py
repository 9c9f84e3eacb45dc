import numpy as np
import pytest

import rulelearn as rl


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    rows = [
        f"k{n},{a},c{b},{'yes' if a < 20 else 'no'}\n" for n, (a, b) in enumerate(random.integers(100, size=(999, 2)))
    ]
    (tmp_path / "t.csv").write_text("id,a,b,y\n" + "".join(rows))
    return rl.load(tmp_path / "t.csv")


def test_majority_gives_every_row_the_commonest_class(table):
    assert list(rl.learn(table, target="y", learner="majority").predict(table).values()) == ["no"] * 999


def test_chance_errs_as_independent_draws_would(table):
    truths = dict(table.query("y(R, Y)"))
    share = np.mean([each == "yes" for each in truths.values()])
    draws = [rl.learn(table, target="y", learner="chance", seed=seed).predict(table) for seed in range(30)]
    assert np.mean([each[key] == "yes" for each in draws for key in truths]) == pytest.approx(share, abs=0.07)
    errors = [each[key] != truth for each in draws for key, truth in truths.items()]
    assert np.mean(errors) == pytest.approx(2 * share * (1 - share), abs=0.05)


def test_chance_repeats_under_a_seed(table):
    first, again, other = (str(rl.learn(table, target="y", learner="chance", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("positives", "derived"), [(10, 0), (30, 1600)])
def test_the_baselines_of_a_relation(positives, derived):
    kb = rl.load()
    kb.add("".join(f"thing(t{n}). {'pos' if n < positives else 'neg'}(p(t{n}, t0)).\n" for n in range(40)))
    assert len(rl.learn(kb, learner="majority").predict(kb)) == derived
    assert len(rl.learn(kb, learner="chance").predict(kb)) == pytest.approx(1600 * positives / 40, abs=100)
