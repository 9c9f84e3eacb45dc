"""The `hmm` learner as its users meet it."""

import csv
from pathlib import Path

import pytest

import rulelearn as rl

TAGGER = Path(__file__).parents[3] / "kb" / "tagger"
COLUMNS = {"learner": "hmm", "observe": "word", "sequence": "sentence"}
WEATHER = """\
:- model(version=1, learner=hmm, defines=hidden_state/2, columns=[nominal(word)], rows=row, reads=[nominal(word)]).
hidden_state_unroll(5).
hidden_state_start(rain, 0.5). hidden_state_start(dry, 0.5).
hidden_state_transition(rain, rain, 0.7). hidden_state_transition(rain, dry, 0.3).
hidden_state_transition(dry, rain, 0.3). hidden_state_transition(dry, dry, 0.7).
hidden_state_emission(rain, umbrella, 0.9). hidden_state_emission(rain, none, 0.1).
hidden_state_emission(dry, umbrella, 0.2). hidden_state_emission(dry, none, 0.8).
"""


@pytest.fixture
def table(tmp_path):
    """Sentences such as `the/det dog/noun`, or rows, as a knowledge base."""

    def load(*sentences, rows=()):
        cells = [(number, *each.partition("/")[::2]) for number, text in enumerate(sentences) for each in text.split()]
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("sentence", "word", "tag"), *cells, *rows])
        return rl.load(path, nominal=["word"])

    return load


@pytest.fixture
def written(tmp_path):
    def load(text):
        (tmp_path / "model.dl").write_text(text)
        return rl.load_model(tmp_path / "model.dl")

    return load


@pytest.fixture(scope="module")
def tagged():
    return rl.load(TAGGER / "tagged.csv", nominal=["word"])


def parameters(model, goal):
    kb = rl.load()
    kb.add("\n".join(line for line in str(model).splitlines() if line.startswith(("predicted_", "hidden_"))))
    return {answer[:-1]: answer[-1] for answer in kb.query(goal)}


def test_without_smoothing_the_estimates_are_relative_frequencies(table):
    model = rl.learn(table("a/x b/x a/y", "b/x a/y"), target="tag", smoothing=0, order=1, **COLUMNS)
    assert parameters(model, "predicted_tag_start(S, P)") == {("x",): 1, ("y",): 0}
    moves = parameters(model, "predicted_tag_transition(x, S, P)")
    assert moves == pytest.approx({("x",): 1 / 3, ("y",): 2 / 3})
    emitted = parameters(model, "predicted_tag_emission(S, W, P)")
    assert emitted == pytest.approx({("x", "a"): 1 / 3, ("x", "b"): 2 / 3, ("y", "a"): 1})


@pytest.mark.parametrize("smoothing", [0, 1])
@pytest.mark.parametrize("order", [1, 2])
def test_a_state_that_was_never_left_can_be_left(table, order, smoothing):
    model = rl.learn(table("a/x b/end", "a/x b/end"), target="tag", order=order, smoothing=smoothing, **COLUMNS)
    assert list(model.predict(table("a b a b")).values()) == ["x", "end", "x", "end"]


def test_only_a_second_order_chain_remembers_two_steps(table):
    kb, new = table(*["a/a m/m w/x", "b/b m/m w/y"] * 3), table("a m w", "b m w")
    first, second = (rl.learn(kb, target="tag", order=order, **COLUMNS).predict(new) for order in (1, 2))
    assert first[3] == first[6]
    assert (second[3], second[6]) == ("x", "y")


def test_unseen_words_go_by_ending_shape_and_case(table):
    words = "walked/verb jumped/verb opened/verb slowly/adv badly/adv Rome/name Oslo/name 12/num 7/num tree/noun"
    model = rl.learn(table(*(f"{each} ./stop" for each in words.split())), target="tag", **COLUMNS)
    predicted = model.predict(table("hummed", "oddly", "Quito", "345", "TREE"))
    assert list(predicted.values()) == ["verb", "adv", "name", "num", "noun"]


def test_the_rows_of_a_sequence_need_not_be_neighbours(table):
    one, other = 2**60, 2**60 + 1
    apart = table(rows=[(one, "a", "x"), (other, "c", "z"), (one, "b", "y"), (other, "a", "x")])
    together = table("a/x b/y", "c/z a/x")
    first, second = (str(rl.learn(each, target="tag", **COLUMNS)).partition("\n\n")[2] for each in (apart, together))
    assert first == second


def test_a_row_with_no_state_stands_between_its_neighbours(table):
    model = rl.learn(table("a/x a/x a b/y b/y", "a b/y"), target="tag", order=1, smoothing=0, **COLUMNS)
    assert parameters(model, "predicted_tag_transition(A, B, P)") == {("x", "x"): 1, ("y", "y"): 1}
    assert parameters(model, "predicted_tag_start(S, P)") == {("x",): 1, ("y",): 0}


def test_with_no_target_it_finds_the_regimes(table):
    kb = table("a b a a b a c d d c d c a a b b", "d c c d b a b a")
    model = rl.learn(kb, restarts=2, iterations=15, **COLUMNS)
    assert str(model) == str(rl.learn(kb, restarts=2, iterations=15, **COLUMNS))
    states = list(model.predict(table("a b new b c d / d")).values())
    assert states == [states[0]] * 4 + [states[-1]] * 4
    assert states[0] != states[-1]


def test_a_model_written_by_hand_gives_the_published_posteriors(table, written):
    found = written(WEATHER).probabilities(table("umbrella umbrella none umbrella umbrella"))
    assert [each["rain"] for each in found.values()] == pytest.approx([0.867, 0.820, 0.307, 0.820, 0.867], abs=5e-4)


@pytest.mark.parametrize("order", [1, 2])
def test_the_unrolled_network_gives_the_same_answers(table, written, order):
    kb = table("we/p walk/v home/n", "a/d walk/n ended/v", "we/p ended/v a/d talk/n")
    learned = rl.learn(kb, target="tag", order=order, unroll=5, **COLUMNS)
    model = written(f"{learned}predicted_tag_emission(v, talked, 0).\n")
    words = ["we", "talked", "a", "walk", "walk"]
    network, evidence = model.network, {f"word_{step}": word for step, word in enumerate(words, 1)}
    for step, posterior in learned.probabilities(table(" ".join(words))).items():
        assert network.posterior(f"tag_{step}", evidence) == pytest.approx(posterior)
    likeliest = network.most_probable(evidence)
    assert learned.predict(table(" ".join(words))) == {step: likeliest[f"tag_{step}"] for step in range(1, 6)}


def test_why_gives_the_factors_of_a_step(table, written):
    kb = table("umbrella none hat")
    kb.add(written(WEATHER))
    why = str(kb.why("hidden_state(2, dry)"))
    assert "umbrella/rain [none/dry] hat/dry" in why
    assert all(line in why for line in ["P(dry after rain) = 0.3", "P(none | dry) = 0.8", "P(dry after dry) = 0.7"])
    assert "hat is unseen" in str(kb.why("hidden_state(3, dry)"))


def test_evaluation_holds_out_whole_sequences(table):
    """Every word is the same, so only the order of a sequence tells its states."""
    kb, settings = table(*["w/x w/y w/z"] * 4), {"target": "tag", "learners": "hmm", "observe": "word", "folds": 2}
    evaluation = rl.evaluate(kb, sequence="sentence", **settings)
    assert "by sentence" in evaluation.title
    assert evaluation.scores["hmm"].error == 0
    assert rl.evaluate(kb, **settings).scores["hmm"].error == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dry, dry, 0.7", "dry, dry, 0.6", r"transition\(dry, _, P\) sum to 0.9, not to 1\n.*model.dl:5"),
        ("rain, dry, 0.3", "rain, drry, 0.3", "no state drry"),
        ("none, 0.1", "none, -0.1", "not from 0 to 1"),
        ("rain, none", "rain, umbrella", "already given on line 6"),
        ("start(dry, 0.5)", "start(dry, 0.5). hidden_state_start(fog, 0)", r"transition\(fog, _, P\) sum to 0,"),
        ("unroll(5)", "unroll(2.5)", "not whole"),
    ],
)
def test_a_faulty_edit_is_named(written, old, new, message):
    with pytest.raises(rl.RulelearnError, match=message):
        written(WEATHER.replace(old, new)).network  # noqa: B018


def test_a_sequence_that_the_model_rules_out_is_an_error(table):
    model = rl.learn(table("a/x b/y b/y"), target="tag", smoothing=0, **COLUMNS)
    with pytest.raises(rl.RulelearnError, match="probability 0 to step 3 of a sequence: a b a"):
        model.predict(table("a b", "a b a"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "which column is observed"),
        ({"observe": "wrod"}, "did you mean word"),
        ({"observe": "word", "sequence": "word"}, "both name word"),
        ({"observe": "word", "states": 5}, "states is for learning with no target"),
    ],
)
def test_faulty_settings_are_named(tagged, settings, message):
    with pytest.raises(rl.RulelearnError, match=message):
        rl.learn(tagged, target="tag", learner="hmm", **settings)


def test_a_row_of_no_sequence_is_an_error(table):
    with pytest.raises(rl.RulelearnError, match="sentence is empty in 1 of 2 rows"):
        rl.learn(table(rows=[(1, "a", "x"), ("", "b", "y")]), target="tag", **COLUMNS)


def test_too_many_states_are_refused(table):
    with pytest.raises(rl.RulelearnError, match="at most 200 states"):
        rl.learn(table(" ".join(f"w/t{each}" for each in range(201))), target="tag", **COLUMNS)
