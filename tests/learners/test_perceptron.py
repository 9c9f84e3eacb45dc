"""The perceptron beside scikit-learn's, and beside the rule written out plainly."""

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

import rulelearn as rl
from rulelearn.learners.perceptron.training import PerceptronSettings, train
from rulelearn.search.budget import Run

TEXTBOOK = {"averaged": False, "shuffle": False, "scale": "none"}
GATE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


@pytest.fixture
def table(tmp_path):
    def load(inputs, labels):
        lines = [",".join([*(f"x{each}" for each in range(inputs.shape[1])), "class"])]
        lines += [",".join([*map(repr, row), f"c{label}"]) for row, label in zip(inputs.tolist(), labels, strict=True)]
        (tmp_path / "table.csv").write_text("\n".join(lines))
        return rl.load(tmp_path / "table.csv")

    return load


def learn(kb, **settings):
    return rl.learn(kb, target="class", learner="perceptron", **settings)


def edited(model, folder, old, new):
    assert old in str(model)
    (folder / "model.dl").write_text(str(model).replace(old, new))
    return rl.load_model(folder / "model.dl")


@pytest.mark.parametrize("averaged", [False, True])
def test_two_classes_get_the_weights_of_scikit_learn(averaged, table):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(60, 3)).round(3)
    labels = (inputs[:, 0] + random.normal(size=60) > 0).astype(int)
    peer = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=0.3, max_iter=4, tol=None, shuffle=False
    )
    peer.set_params(average=averaged).fit(inputs, labels)
    kb = table(inputs, labels)
    settings = TEXTBOOK | {"averaged": averaged, "rate": 0.3, "epochs": 4}
    if averaged:
        kb.add(learn(kb, **settings))
    else:
        with pytest.warns(rl.RulelearnWarning, match="did not converge"):
            kb.add(learn(kb, **settings))
    weights = dict(kb.query("predicted_class_weight(c1, I, W)"))
    assert [weights[f"x{each}"] for each in range(3)] == pytest.approx(peer.coef_[0], rel=1e-5)
    assert dict(kb.query("predicted_class_bias(C, W)"))["c1"] == pytest.approx(peer.intercept_[0], abs=1e-6)


def test_many_classes_get_the_mean_of_the_weights_after_each_step():
    random = np.random.default_rng(1)
    inputs, labels = random.normal(size=(30, 3)), random.integers(4, size=30, dtype=np.int32)
    weights, history = np.zeros((4, 4)), []
    for row, label in list(zip(np.c_[inputs, np.ones(30)], labels, strict=True)) * 3:
        rival = max((each for each in range(4) if each != label), key=lambda each: weights[each] @ row)
        if weights[label] @ row <= weights[rival] @ row:
            weights[label] += row
            weights[rival] -= row
        history.append(weights.copy())
    found = train(inputs, labels, 4, PerceptronSettings(epochs=3, shuffle=False), Run())
    assert found.weights == pytest.approx(weights)
    assert found.average(found.steps) == pytest.approx(np.mean(history, axis=0))


@pytest.mark.parametrize("averaged", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_separable_classes_are_separated(seed, averaged, table):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(50, 2))
    truth = inputs @ np.array([[1, -1, 0], [0.5, 0.5, -1]])
    clear = np.diff(np.sort(truth))[:, -1] > 0.2
    kb = table(inputs[clear], truth[clear].argmax(axis=1))
    model = learn(kb, averaged=averaged, epochs=500, seed=seed)
    assert "% Converged in" in str(model)
    assert model.predict(kb) == dict(kb.query("class(R, C)"))


@pytest.mark.parametrize("settings", [{}, TEXTBOOK])
def test_it_says_that_xor_did_not_converge(settings, table):
    with pytest.warns(rl.RulelearnWarning, match="did not converge"):
        model = learn(table(GATE, [0, 1, 1, 0]), **settings)
    assert "Did not converge in 50 epochs" in str(model)


def test_the_contributions_add_up_to_the_lead(table):
    kb = table(GATE, [0, 0, 0, 1])
    kb.add(learn(kb, rate=1, **TEXTBOOK))
    assert [line[3:] for line in str(kb.why("predicted_class(4, c1)")).splitlines()[1:]] == [
        "c1 leads c0 by 1",
        "x0 = 1: +3 (input 1, weight 3)",
        "x1 = 1: +2 (input 1, weight 2)",
        "bias: -4",
    ]


def test_probabilities_are_near_the_true_ones(table):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(400, 1))
    truth = 1 / (1 + np.exp(-2 * inputs[:, 0]))
    kb = table(inputs, (random.random(400) < truth).astype(int))
    found = [each["c1"] for each in learn(kb, epochs=5).probabilities(kb).values()]
    assert np.abs(found - truth).mean() < 0.06


def test_huge_numbers_need_scaling(table):
    kb = table(GATE * 1e300, [0, 0, 0, 1])
    assert list(learn(kb).predict(kb).values()) == ["c0", "c0", "c0", "c1"]
    with pytest.raises(rl.RulelearnError, match="x0 has numbers too large"):
        learn(kb, scale="none")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight(c1, x0", "weight(c1, x9", "no input x9"),
        ("weight(c1, x0", "weight(c7, x0", "no class c7"),
        ("weight(c1, x0", "weight(c1, x1", "already given"),
        ("class_temperature(", "class_temperature(-", "must be above 0"),
        ("scaled(x0, 0.5, 0.5)", "scaled(x0, 0.5, 0)", "must be above 0"),
        ("scaled(x0, 0.5, 0.5)", "value(x0, 1)", "x0 is read as a number"),
    ],
)
def test_a_faulty_edit_is_refused(old, new, message, table, tmp_path):
    kb = table(GATE, [0, 0, 0, 1])
    with pytest.raises(rl.RulelearnError, match=message):
        edited(learn(kb), tmp_path, old, new).predict(kb)
