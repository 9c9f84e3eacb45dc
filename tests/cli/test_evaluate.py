import json
import re
from pathlib import Path

import pytest

import rulelearn as rl
from tests.cli.running import output_of, rulelearn

TENNIS = ("kb/tennis.csv", "--target", "play")
BY_HAND = """:- model(version=1, defines=predicted_play/2, target=play).
:- ordered(predicted_play/2).
predicted_play(R, no) :- outlook(R, sunny).
predicted_play(R, yes) :- wind(R, weak).
"""


def figures(*arguments):
    code, out, err = rulelearn("evaluate", *arguments, "--format", "json")
    assert (code, "warning:" in err) == (0, False), err
    return json.loads(out)


def test_a_hand_written_model_is_scored_as_by_hand():
    Path("m.dl").write_text(BY_HAND)
    result = figures("kb/tennis.csv", "--model", "m.dl")
    score = result["scores"]["model"]
    assert (score["error"], score["training_error"], score["conditions"]) == (6 / 14, None, 2)
    assert [(each["coverage"], each["precision"]) for each in score["rules"]] == [(5, 0.6), (5, 1)]
    assert {"true": "no", "predicted": None, "cases": 2} in score["confusion"]
    assert "too good" in result["notes"][0]
    assert list(result["scores"]) == ["model", "majority", "chance"]


def test_a_model_that_reads_its_target_draws_one_warning():
    Path("m.dl").write_text(BY_HAND + "predicted_play(R, V) :- play(R, V).")
    assert rulelearn("evaluate", "kb/tennis.csv", "--model", "m.dl").err.count("the model reads Play") == 1


@pytest.mark.parametrize("who", [("--target", "play", "--learner", "id3"), ("--model", "m.dl")])
def test_a_test_file_needs_only_the_columns_used_in_any_order(who):
    output_of("learn", *TENNIS, "--learner", "id3", "-o", "m.dl")
    rows = "yes,weak,high,overcast\nmaybe,weak,high,sunny\n,weak,high,rain\n"
    Path("new.csv").write_text("play,wind,humidity,outlook\n" + rows)
    result = figures("kb/tennis.csv", *who, "--test", "new.csv")
    score = next(iter(result["scores"].values()))
    assert (score["error"], score["training_error"]) == (0.5, 0)
    assert result["notes"] == ["Rows with no play are not scored: 1."]


def test_a_relation_is_tested_on_the_training_background():
    Path("new.dl").write_text("parent(x, y). parent(y, z). pos(ancestor(x, z)). neg(ancestor(z, x)).")
    result = figures("kb/family.dl", "kb/ancestor_examples.dl", "--test", "new.dl")
    assert [result["scores"][name]["error"] for name in ("rules", "majority")] == [0, 0.5]
    assert [each["coverage"] for each in result["scores"]["rules"]["rules"]] == [0, 1]


def test_a_table_learner_of_a_unary_predicate_shows_its_own_rules():
    kinds = ["flies(t{0}). pos(bird(t{0})).", "swims(t{0}). neg(bird(t{0}))."]
    Path("b.dl").write_text("\n".join(("thing(t{0}). " + kinds[n % 2]).format(n) for n in range(20)))
    score = json.loads(rulelearn("evaluate", "b.dl", "--learner", "id3", "--format", "json").out)["scores"]["id3"]
    assert score["error"] == 0
    assert [(each["coverage"], each["precision"]) for each in score["rules"]] == [(10, 1), (10, 1)]


def test_each_setting_goes_to_the_learners_that_have_it():
    result = figures(*TENNIS, "--learner", "rules,tree", "--set", "beam=2", "--curve", "max_depth=1,2", "--folds", 2)
    assert [(each["learner"], each["value"]) for each in result["curve"]] == [("tree", 1), ("tree", 2)]
    assert result["curve"][0]["training_error"] > result["curve"][1]["training_error"]
    assert len(result["comparisons"]) == 5


def test_python_prints_what_the_command_does():
    texts = output_of("evaluate", *TENNIS, "--folds", 2), f"{rl.evaluate(rl.load(TENNIS[0]), target='play', folds=2)}\n"
    assert len({re.sub(r"\d\.\d\d\n", "\n", text) for text in texts}) == 1
    assert max(map(len, texts[0].splitlines())) <= 100


def test_a_matrix_that_is_too_wide_gives_way_to_the_commonest_mistakes():
    Path("t.csv").write_text("x,y\n" + "".join(f"v{n % 20 or 1},class_{n % 20}\n" for n in (*range(60), 1, 1, 1)))
    text = rulelearn("evaluate", "t.csv", "--target", "y", "--learner", "id3", "--folds", 2).out
    assert re.search(r"class_0 +3  class_1 \(3\) ", text)
    assert max(map(len, text.splitlines())) <= 100


def test_csv_has_a_line_for_each_learner():
    output_of("evaluate", *TENNIS, "--holdout", 0.5, "-o", "out.csv")
    lines = Path("out.csv").read_text().splitlines()
    assert [line.split(",")[0] for line in lines] == ["learner", "rules", "majority", "chance"]


def test_a_warning_is_not_repeated_for_each_fold():
    Path("t.csv").write_text("a,void,y\n" + "p,,u\nq,,v\np,,v\n" * 4)
    assert rulelearn("evaluate", "t.csv", "--target", "y", "--learner", "rules,id3").err.count("warning:") == 1


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("one.csv", "--target", "y"), 1, "only 1 row"),
        ((*TENNIS, "--folds", 15), 1, "cannot make 15 folds of 14 rows"),
        ((*TENNIS, "--folds", 4, "--group", "outlook"), 1, "cannot make 4 folds of 3 groups"),
        ((*TENNIS, "--group", "outlok"), 1, "did you mean Outlook?"),
        ((*TENNIS, "--holdout", 30), 1, "between 0 and 1"),
        ((*TENNIS, "--test", "one.csv"), 1, "there is no column Play"),
        ((*TENNIS, "--set", "bean=1"), 1, "did you mean beam?"),
        ((*TENNIS, "--curve", "beam=1,x"), 1, "beam takes a whole number"),
        ((*TENNIS, "--learner", "rules,tre"), 1, "did you mean tree?"),
        ((*TENNIS, "--curve", "beam"), 2, "--curve takes KEY=V1,V2"),
        ((*TENNIS, "--folds", 3, "--holdout", 0.3), 2, "--folds and --holdout cannot"),
        ((*TENNIS, "--model", "m.dl", "--learner", "tree"), 2, "--model and --learner cannot"),
        (("kb/trains.dl", "--test", "kb/family.dl"), 1, "no positive examples"),
    ],
)
def test_a_bad_call_gets_one_message(arguments, code, message):
    Path("one.csv").write_text("x,y\n1,a\n")
    Path("m.dl").write_text(BY_HAND)
    outcome = rulelearn("evaluate", *arguments)
    assert (outcome.code, outcome.out, outcome.err.count("error:")) == (code, "", 1)
    assert message in outcome.err
