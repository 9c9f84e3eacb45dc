"""Posteriors and votes, against the textbook's case and against exact fractions."""

import math
import random
import re
import shutil
from fractions import Fraction

import pytest

import rulelearn as rl
from tests.cli.running import ROOT

TENNIS = ROOT / "kb" / "tennis.csv"
OUTVOTED = ROOT / "kb" / "outvoted"
THREE = [OUTVOTED / f"{name}.dl" for name in ("plain", "hot_sun", "hot_wind")]


def weigh(*sources, target="play", **settings):
    return rl.learn(rl.load(*sources or [TENNIS]), target=target, learner="bayes_optimal", **settings)


def posteriors(model, target="play"):
    kb = rl.load()
    kb.add(model)
    return dict(kb.query(f"predicted_{target}_posterior(H, P)"))


def written(path, text):
    path.write_text(text)
    return path


def hypothesis(path, rules, target="play"):
    head = f':- model(version=1, defines=predicted_{target}/2, target="{target}").\n:- ordered(predicted_{target}/2).\n'
    return written(path, head + rules)


@pytest.fixture(scope="module")
def classic():
    return weigh(hypotheses=THREE, priors=[0.4, 0.3, 0.3])


def test_two_lesser_hypotheses_outvote_the_most_probable(classic):
    tomorrow = rl.load(OUTVOTED / "tomorrow.csv")
    assert posteriors(classic) == {"plain": 0.4, "hot_sun": 0.3, "hot_wind": 0.3}
    assert "MAP: plain." in str(classic)
    assert rl.load_model(THREE[0]).predict(tomorrow) == {1: "yes"}
    assert classic.predict(tomorrow) == {1: "no"}
    assert classic.probabilities(tomorrow)[1] == pytest.approx({"no": 0.6, "yes": 0.4})
    tomorrow.add(classic)
    why = str(tomorrow.why("predicted_play(1, no)"))
    assert "no has probability 0.6, from hot_sun (0.3), hot_wind (0.3)" in why
    assert "the MAP hypothesis, plain, is outvoted" in why


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_exact_fractions(seed, tmp_path):
    """A hypothesis is a table from a value to a class, or to none."""
    chance = random.Random(seed)
    classes, values, noise = "pqr"[: 2 + seed % 2], "abcd", Fraction(chance.randint(1, 5), 10)
    rows = [(chance.choice(values), label) for label in [*classes * 2, *chance.choices(classes, k=5)]]
    tables = [{v: chance.choice(classes) for v in chance.sample(values, chance.randint(2, 4))} for _ in range(4)]
    priors = [chance.randint(1, 9) for _ in tables]

    def of_label(table, value, label):
        if value not in table:
            return Fraction(1, len(classes))
        return 1 - noise if table[value] == label else noise / (len(classes) - 1)

    likelihoods = [math.prod(of_label(table, *row) for row in rows) for table in tables]
    joint = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    exact = [each / sum(joint) for each in joint]

    data = written(tmp_path / "data.csv", "x,play\n" + "".join(f"{value},{label}\n" for value, label in rows))
    texts = ("".join(f"predicted_play(R, {c}) :- x(R, V), V = {v}.\n" for v, c in each.items()) for each in tables)
    files = [hypothesis(tmp_path / f"t{place}.dl", text) for place, text in enumerate(texts)]
    model = weigh(data, hypotheses=files, priors=priors, noise=float(noise))

    assert posteriors(model) == pytest.approx({f"t{place}": float(p) for place, p in enumerate(exact)}, rel=1e-9)
    for title, scores in (("MAP", joint), ("Maximum likelihood", likelihoods)):
        assert f"{title}: {', '.join(f't{n}' for n, s in enumerate(scores) if s == max(scores))}." in str(model)
    kb = rl.load(data)
    found, predicted = model.probabilities(kb), model.predict(kb)
    for row, (value, _) in enumerate(rows, 1):
        backing = [{c: t[value] == c if value in t else Fraction(1, len(classes)) for c in classes} for t in tables]
        shares = {c: float(sum(p * each[c] for p, each in zip(exact, backing, strict=True))) for c in classes}
        assert found[row] == pytest.approx(shares)
        assert shares[predicted[row]] == pytest.approx(max(shares.values()))


def test_likelihoods_too_small_for_a_float_still_compare(tmp_path):
    data = written(tmp_path / "data.csv", "x,play\n" + "a,p\nb,q\nb,p\na,q\n" * 300 + "a,p\n")
    files = [hypothesis(tmp_path / f"{c}.dl", f"predicted_play(R, {c}) :- row(R).") for c in "pq"]
    assert posteriors(weigh(data, hypotheses=files, noise=0.1)) == pytest.approx({"p": 0.9, "q": 0.1})


def test_without_noise_one_error_rules_a_hypothesis_out(tmp_path):
    always = hypothesis(tmp_path / "always.dl", "predicted_play(R, yes) :- row(R).")
    assert posteriors(weigh(hypotheses=[always, THREE[0]], priors=[99, 1], noise=0)) == {"always": 0, "plain": 1}
    with pytest.raises(rl.RulelearnError, match="rules out every hypothesis: even always gets 5 wrong"):
        weigh(hypotheses=[always], noise=0)


def test_the_model_needs_its_hypotheses_no_longer(tmp_path):
    folder = shutil.copytree(OUTVOTED, tmp_path / "elsewhere")
    model = weigh(hypotheses=sorted(folder.glob("*.dl")))
    shutil.rmtree(folder)
    assert "elsewhere" not in str(model)
    model.save(tmp_path / "model.dl")
    assert rl.load_model(tmp_path / "model.dl").predict(rl.load(OUTVOTED / "tomorrow.csv")) == {1: "no"}


@pytest.mark.parametrize(
    ("old", "new"),
    [("(plain, 0.4)", "(plain, 0.9)"), ("predicted_play_posterior(hot_sun", "% "), ("R, hot), w", "R, cool), w")],
)
def test_an_edit_changes_the_vote(classic, old, new, tmp_path):
    edited = rl.load_model(written(tmp_path / "model.dl", str(classic).replace(old, new)))
    assert edited.predict(rl.load(OUTVOTED / "tomorrow.csv")) == {1: "yes"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"\(plain, 0.4", "(plane, 0.4", "no hypothesis plane"),
        (r"0\.4\)", "-1)", "not from 0 to 1"),
        (r"0\.[34]\)", "0)", "as is every other"),
        (r"\(hot_sun, ", "(plain, ", "already given"),
        (r"plain\(R, yes", "plain(R, maybe", "gives maybe, which is no class"),
    ],
)
def test_a_bad_edit_is_refused(classic, old, new, message, tmp_path):
    path = written(tmp_path / "model.dl", re.sub(old, new, str(classic)))
    with pytest.raises(rl.RulelearnError, match=message):
        rl.load_model(path).predict(rl.load(TENNIS))


def test_helpers_of_one_name_stay_apart_and_keep_the_facts_of_the_data(tmp_path):
    rules = "predicted_play(R, no) :- bad(R).\npredicted_play(R, yes) :- row(R).\nbad(R) :- {}."
    bodies = {"damp": "humidity(R, high)", "windy": "wind(R, strong)"}
    files = [hypothesis(tmp_path / f"{name}.dl", rules.format(body)) for name, body in bodies.items()]
    kb = rl.load(TENNIS, written(tmp_path / "more.dl", "bad(5)."))
    expected = [rl.load_model(each).predict(kb) for each in files]
    kb.add(weigh(hypotheses=files))
    assert [dict(kb.query(f"predicted_play_by_{name}(R, C)")) for name in bodies] == expected
    assert expected[0] != expected[1]
    assert expected[0][5] == "no"


@pytest.mark.parametrize(("source", "target"), [(TENNIS, "play"), (TENNIS.with_suffix(".dl"), "play/1")])
def test_learned_models_are_hypotheses(source, target):
    kb = rl.load(source)
    models = [rl.learn(kb, target=target, learner=each) for each in ("majority", "id3")]
    model = weigh(source, target=target, hypotheses=models)
    assert posteriors(model) == pytest.approx({"h1": 1 / (1 + 9**5), "h2": 9**5 / (1 + 9**5)})
    assert model.predict(kb) == models[1].predict(kb)


def test_the_pool_is_weighed_by_what_its_rules_predict():
    kb = rl.load(TENNIS)
    model = weigh(noise=0.2)
    kb.add(model)
    truth, joint = dict(kb.query("play(R, C)")), {}
    for name in posteriors(model):
        wrong = sum(truth[row] != label for row, label in kb.query(f"predicted_play_by_{name}(R, C)"))
        bodies = re.findall(rf"_by_{name}\(R, \w+\) :-([^.]*)", str(model))
        conditions = sum(body.count("(R, ") for body in bodies)
        joint[name] = 8**-conditions * 0.2**wrong * 0.8 ** (14 - wrong)
    assert len(joint) > 2
    assert posteriors(model) == pytest.approx({name: each / sum(joint.values()) for name, each in joint.items()})


def test_folds_weigh_the_given_hypotheses_again():
    report = rl.evaluate(rl.load(TENNIS), target="play", learners=["bayes_optimal"], folds=2, hypotheses=THREE)
    assert re.search(r"bayes_optimal +0\.0%", str(report))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hypotheses": THREE, "priors": [1, 2]}, "one number for each hypothesis: 3, not 2"),
        ({"hypotheses": THREE, "priors": [0, 0, 0]}, "above 0"),
        ({"priors": [1]}, "no hypotheses"),
        ({"hypotheses": THREE, "target": "wind"}, "no model of wind"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(rl.RulelearnError, match=message):
        weigh(**settings)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (':- include("other.dl").', "cannot read another file"),
        ("0.5::lucky.\npredicted_play(R, yes) :- row(R), lucky.", "without probabilities"),
        ("predicted_play(R, yes) :- outlok(R, sunny).", "did you mean outlook/2"),
    ],
)
def test_a_bad_hypothesis_is_refused_at_its_line(rules, message, tmp_path):
    with pytest.raises(rl.RulelearnError, match=message) as raised:
        weigh(hypotheses=[hypothesis(tmp_path / "bad.dl", rules)])
    assert "bad.dl:3" in str(raised.value)


def test_a_computed_model_is_no_hypothesis(classic):
    with pytest.raises(rl.RulelearnError, match="must be plain rules"):
        weigh(hypotheses=[classic])


def test_a_misspelt_class_draws_a_warning(tmp_path):
    with pytest.warns(rl.RulelearnWarning, match="did you mean yes"):
        weigh(hypotheses=[hypothesis(tmp_path / "typo.dl", "predicted_play(R, yess) :- row(R).")])
