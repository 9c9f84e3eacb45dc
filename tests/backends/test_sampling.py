import csv
import re
from collections import Counter
from itertools import compress
from pathlib import Path

import pytest

import rulelearn
import rulelearn as rl
from rulelearn.api import resolve_model
from rulelearn.backends import drawing, sampling
from rulelearn.backends.connecting import connect
from rulelearn.backends.tables import TableOpener
from rulelearn.errors import RulelearnWarning, SettingError, TaskError
from rulelearn.learning import driver
from rulelearn.learning.refitting import refit
from rulelearn.sources.options import TableOptions

KB = Path(__file__).parents[2] / "kb"
SHOP = KB / "shop"
DUCKDB = "duckdb::memory:"


def learned(url, sources, size, **choices):
    with connect(url) as connection:
        knowledge = TableOpener(connection).open(sources, TableOptions(), resolve_model)
        return sampling.learn(connection, knowledge, size, **choices)


def drawn(monkeypatch, *arguments, **choices):
    """The knowledge that the learner is handed, and which rows are examples."""

    class HandedError(Exception):
        pass

    def stop(knowledge, examples, **_):
        raise HandedError(knowledge, examples)

    monkeypatch.setattr(driver, "learn", stop)
    with pytest.raises(HandedError) as caught:
        learned(*arguments, **choices)
    return caught.value.args


def rows(name):
    return list(csv.DictReader((SHOP / f"{name}.csv").read_text().splitlines()))


def write(folder, **files):
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text)
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_a_sample_is_stratified_and_fixed_by_its_seed(engine_url, monkeypatch):
    def classes(url, seed):
        sample, examples = drawn(monkeypatch, url, [SHOP], 60, target="churned", seed=seed)
        return dict(compress(sorted(sample.query("customers_churned(C, V)")), examples))

    first = classes(engine_url, 3)
    assert Counter(first.values()) == {"yes": 15, "no": 46}  # a fifth of 74 and of 226, to within a row
    assert classes(DUCKDB, 3) == first != classes(DUCKDB, 4)


@pytest.mark.slow
def test_a_sample_of_everything_gives_the_embedded_engines_model():
    model = learned(DUCKDB, [SHOP], 1000, target="churned")
    header, _, rest = model.text.split("\n\n", 2)
    assert f"{header}\n\n{rest}" == str(rulelearn.learn(rulelearn.load(SHOP), target="churned"))


def test_rules_are_counted_on_all_rows(engine_url, tmp_path):
    table = [(size, "big" if size > 40 or size % 10 == 0 else "small") for size in range(1, 101)]
    sources = write(tmp_path, boxes_csv="size,kind\n" + "".join(f"{size},{kind}\n" for size, kind in table))
    model = learned(engine_url, sources, 30, target="kind", learner="tree", settings={"max_depth": 1})
    guesses = model.predict(rulelearn.load(*sources)._knowledge)
    stated = re.findall(r"predicted_kind\(R, (\w+)\).*% (\d+) rows, (\d+) wrong", model.text)
    assert len(stated) == 2
    for value, covered, wrong in stated:
        truths = [kind for size, kind in table if guesses[size] == value]
        assert (int(covered), int(wrong)) == (len(truths), sum(each != value for each in truths))
    assert "a sample of 30 of the 100 examples" in model.text


def test_chances_and_means_are_those_that_refit_finds_on_all_rows(engine_url, tmp_path):
    lines = (f"{x},{'big' if x > 40 or x % 7 == 0 else 'small'},{(x > 40) * 50 + x % 9}\n" for x in range(1, 101))
    sources = write(tmp_path, boxes_csv="x,kind,price\n" + "".join(lines))
    for target in ("kind", "price"):
        model = learned(engine_url, sources, 30, target=target, learner="tree", use=["x"], settings={"max_depth": 1})
        assert refit(model, rulelearn.load(*sources)._knowledge).changes == ["unchanged: 2 rules"]


def test_a_regression_is_scored_on_all_rows(engine_url, tmp_path):
    table = {x: 3 * x + x * x % 7 for x in range(1, 61)}
    sources = write(tmp_path, line_csv="x,y\n" + "".join(f"{x},{y}\n" for x, y in table.items()))
    model = learned(engine_url, sources, 12, target="y", learner="linear")
    guesses = model.predict(rulelearn.load(*sources)._knowledge)
    error = (sum((guesses[x] - y) ** 2 for x, y in table.items()) / 60) ** 0.5
    assert f"gives 60 a value, with an RMSE of {error:.4g}." in model.text
    assert "a sample of 12 of the 60 examples" in model.text


@pytest.mark.parametrize(("values", "regresses"), [(5, False), (20, True)])
def test_all_the_rows_decide_whether_the_target_is_a_quantity(tmp_path, values, regresses):
    sources = write(tmp_path, line_csv="x,y\n" + "".join(f"{x % 7},{x % values}\n" for x in range(60)))
    assert learned(DUCKDB, sources, 2, target="y", learner="tree").header.regresses == regresses


def test_a_relation_is_counted_on_all_examples(engine_url):
    model = learned(engine_url, [KB / "family.dl", KB / "ancestor_examples.dl"], 35)
    assert "a sample of 35 of the 42 examples" in model.text
    assert "covers 18 positive and 0 negative" in model.text
    assert "% 6 positive, 0 wrong" in model.text


@pytest.mark.slow
def test_links_are_followed_from_a_relations_examples(monkeypatch, tmp_path):
    rules = "pos(left(C)) :- customers_churned(C, yes).\nneg(left(C)) :- customers_churned(C, no).\n"
    sample, _ = drawn(monkeypatch, DUCKDB, [SHOP, *write(tmp_path, left_dl=rules)], 10, target="left/1")
    examples = {key for label in ("pos", "neg") for (key,) in sample.query(f"{label}(left(C))")}
    orders = {int(each["id"]) for each in rows("orders") if int(each["customer_id"]) in examples}
    assert len(examples) == 11
    assert orders <= {key for (key,) in sample.query("orders(O)")} < {int(each["id"]) for each in rows("orders")}


def test_a_model_that_is_not_rules_says_that_it_was_not_counted():
    with pytest.warns(RulelearnWarning, match="of the sample alone"):
        model = learned(DUCKDB, [KB / "tennis.csv"], 10, target="play", learner="knn")
    assert "not counted on all the data" in model.text


@pytest.mark.slow
def test_a_rule_of_the_users_is_refused_only_if_the_sample_changes_it(tmp_path):
    table = "id,size,kind\n" + "".join(f"{n},{n},{'ab'[n > 20]}\n" for n in range(1, 41))
    rules = "large(R) :- size(R, S), S > 20.\nrank(R, N) :- size(R, S), N = count { O : size(O, T), T < S }.\n"
    sources = write(tmp_path, boxes_csv=table, own_dl=rules)
    with pytest.raises(TaskError, match="rank/2 reads rows that are not linked"):
        learned(DUCKDB, sources, 10, target="kind")
    assert "% 20 rows, 0 wrong" in learned(DUCKDB, sources, 10, target="kind", use=["large"]).text


@pytest.mark.parametrize(
    ("source", "size", "choices", "error", "message"),
    [
        ("family.dl", 5, {"target": "parent/2"}, TaskError, "both pos and neg"),
        ("tennis.csv", 5, {"learner": "kmeans"}, TaskError, "needs a target"),
        ("tennis.csv", 5, {"target": "play", "learner": "hmm"}, TaskError, "sequences"),
        ("tennis.csv", 0, {"target": "play"}, SettingError, "sample"),
    ],
)
def test_what_a_sample_cannot_teach_is_refused(source, size, choices, error, message):
    with pytest.raises(error, match=message):
        learned(DUCKDB, [KB / source], size, **choices)


def test_a_sample_with_too_many_rows_is_refused(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_ROWS", 5)
    with pytest.raises(TaskError, match="may hold 5 rows"):
        learned(DUCKDB, [KB / "tennis.csv"], 10, target="play")


def test_row_numbers_are_no_attribute_of_a_sample(tmp_path):
    rows = [f"{row},{'red' if (row < 150) != (row % 10 == 0) else 'blue'},{row < 150}" for row in range(300)]
    (tmp_path / "t.csv").write_text("\n".join(["#,colour,y", *rows]))
    with rl.load(tmp_path / "t.csv", engine="duckdb::memory:") as kb:
        text = str(rl.learn(kb, target="y", sample=100))
    assert "colour(R" in text
    assert "column_1" not in text
