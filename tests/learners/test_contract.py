"""What every learner in the registry promises."""

import os
import random
import subprocess
import sys

import pytest

import rulelearn as rl
from rulelearn.cli.app import run
from rulelearn.learners.registry import LEARNERS
from rulelearn.learners.settings import describe

BASELINES = {"majority", "chance"}
FOR_TABLES = [name for name, learner in LEARNERS.items() if learner.fit_table]
NEEDS = {name: {"observe": "Colour"} if LEARNERS[name].sequential else {} for name in FOR_TABLES}
"""The settings that each must be given. A learner of sequences reads one column, and not all attributes."""
OF_ATTRIBUTES = [name for name in FOR_TABLES if not NEEDS[name]]
COMPUTED = [name for name in FOR_TABLES if LEARNERS[name].predictor]
FOR_NUMBERS = {
    name: {"task": "regress"} if learner.fit_table else {} for name, learner in LEARNERS.items() if learner.fit_numbers
}
FOR_ROWS = [name for name, learner in LEARNERS.items() if learner.fit_rows and not learner.sequential]

each_regressor = pytest.mark.parametrize("learner", FOR_NUMBERS)
each_learner = pytest.mark.parametrize("learner", FOR_TABLES)
each_reader_of_attributes = pytest.mark.parametrize("learner", OF_ATTRIBUTES)
each_computed = pytest.mark.parametrize("learner", COMPUTED)


def learn_fruit(kb, learner, seed=0):
    return rl.learn(kb, target="fruit", learner=learner, seed=seed, **NEEDS[learner])


def learn_weight(kb, learner):
    return rl.learn(kb, target="weight", learner=learner, **FOR_NUMBERS[learner])


def table(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return rl.load(folder / name)


@pytest.fixture(scope="module")
def fruit(tmp_path_factory):
    """Three classes, a number, two symbols and some empty cells."""
    chance, lines = random.Random(0), ["id,Colour,Weight,Shop,Fruit"]
    for row in range(120):
        colour, weight = chance.choice(["red", "green", "dark blue"]), chance.randint(5, 200)
        kind = "plum" if colour == "dark blue" else "apple" if weight > 80 else "grape"
        lines.append(f"f{row},{colour},{weight if row % 11 else ''},{chance.choice(['a', 'b', ''])},{kind}")
    path = tmp_path_factory.mktemp("contract") / "market.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.mark.slow
def test_the_same_seed_gives_the_same_bytes_in_any_process(fruit):
    script = f"""
import rulelearn as rl
for learner, needs in {NEEDS}.items():
    print(rl.learn(rl.load({str(fruit)!r}), target="fruit", learner=learner, seed=3, **needs), end="")
for learner, needs in {FOR_NUMBERS}.items():
    print(rl.learn(rl.load({str(fruit)!r}), target="weight", learner=learner, **needs), end="")
for learner in {FOR_ROWS}:
    print(rl.learn(rl.load({str(fruit)!r}), learner=learner), end="")
"""
    here = "".join(str(learn_fruit(rl.load(fruit), each, 3)) for each in FOR_TABLES)
    here += "".join(str(learn_weight(rl.load(fruit), each)) for each in FOR_NUMBERS)
    here += "".join(str(rl.learn(rl.load(fruit), learner=each)) for each in FOR_ROWS)
    for number in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": number, "OPENBLAS_NUM_THREADS": number, "PYTHONUTF8": "1"}
        assert subprocess.check_output([sys.executable, "-c", script], env=environment, encoding="utf-8") == here


@each_learner
def test_the_saved_text_predicts_what_the_model_does(learner, fruit, tmp_path):
    kb = rl.load(fruit)
    model = learn_fruit(kb, learner)
    model.save(tmp_path / "model.dl")
    predicted = model.predict(kb)
    assert len(predicted) == 120
    assert rl.load_model(tmp_path / "model.dl").predict(rl.load(fruit)) == predicted
    assert dict(rl.load(fruit, tmp_path / "model.dl").query("predicted_fruit(R, F)")) == predicted
    if learner not in BASELINES:
        right = sum(predicted[row] == kind for row, kind in kb.query("fruit(R, F)"))
        assert right >= (108 if learner in OF_ATTRIBUTES else 80)


@each_learner
def test_editing_the_text_changes_the_predictions(learner, fruit, tmp_path):
    kb = rl.load(fruit)
    model = learn_fruit(kb, learner)
    before = model.predict(kb)
    (tmp_path / "model.dl").write_text(str(model).replace(before["f1"], "quince"))
    expected = {row: "quince" if kind == before["f1"] else kind for row, kind in before.items()}
    assert rl.load_model(tmp_path / "model.dl").predict(kb) == expected


@each_reader_of_attributes
@pytest.mark.parametrize("text", ["a,b,class\nx,1,only\n", "a,b,class\nx,1,only\ny,2,only\n", "class\nonly\nonly\n"])
def test_one_row_or_one_class_predicts_that_class(learner, text, tmp_path):
    kb = table(tmp_path, text)
    assert set(rl.learn(kb, target="class", learner=learner).predict(kb).values()) == {"only"}


@each_reader_of_attributes
def test_an_empty_column_is_left_out_with_a_warning(learner, tmp_path):
    kb = table(tmp_path, "a,note,class\n" + "x,,p\ny,,q\n" * 4)
    with pytest.warns(rl.RulelearnWarning, match="column note is empty"):
        assert len(rl.learn(kb, target="class", learner=learner).predict(kb)) == 8


@each_learner
def test_a_target_with_no_values_is_refused(learner, tmp_path):
    with pytest.raises(rl.RulelearnError, match="no row has a value in class"):
        rl.learn(table(tmp_path, "a,class\nx,\ny,\n"), target="class", learner=learner)


@each_learner
def test_unseen_and_missing_values_get_a_class(learner, fruit, tmp_path):
    model = learn_fruit(rl.load(fruit), learner)
    predicted = model.predict(table(tmp_path, "id,Colour,Weight,Shop\nn1,mauve,-5,z\nn2,,,\nn3,red,1e9,\n"))
    assert list(predicted) == ["n1", "n2", "n3"]
    assert set(predicted.values()) <= {"apple", "grape", "plum"}


@pytest.mark.parametrize("learner", [each for each in FOR_TABLES if each not in BASELINES])
def test_a_file_without_a_used_column_is_refused(learner, fruit, tmp_path):
    model = learn_fruit(rl.load(fruit), learner)
    with pytest.raises(rl.RulelearnError, match="column Colour"):
        model.predict(table(tmp_path, "id,Weight,Shop\nn1,5,a\n"))


@pytest.mark.parametrize("learner", [each for each in OF_ATTRIBUTES if each not in BASELINES])
def test_unary_facts_are_a_table(learner):
    kb = rl.load()
    kb.add(
        "".join(
            f"{'sunny' if day % 2 else 'rainy'}(d{day}). " + f"windy(d{day}). " * (day % 3 == 0) for day in range(60)
        )
    )
    kb.add("".join(f"play(d{day}). " for day in range(60) if day % 2 and day % 3))
    new = rl.load()
    new.add("sunny(a). sunny(b). windy(b). rainy(c).")
    assert rl.learn(kb, target="play/1", learner=learner).predict(new) == {("a",): True}


@each_computed
def test_a_computed_model_gives_distributions_and_reasons(learner, fruit):
    kb = rl.load(fruit)
    model = learn_fruit(kb, learner)
    predicted, probabilities = model.predict(kb), model.probabilities(kb)
    assert list(probabilities) == list(predicted)
    assert all(sum(each.values()) == pytest.approx(1) and min(each.values()) >= 0 for each in probabilities.values())
    kb.add(model)
    assert len(str(kb.why(f"predicted_fruit(f1, {predicted['f1']})")).splitlines()) > 1


@each_computed
def test_a_computed_model_is_scored_by_its_predictions(learner, fruit):
    kb = rl.load(fruit)
    model = learn_fruit(kb, learner)
    predicted, score = model.predict(kb), rl.evaluate(kb, model=model).scores["model"]
    assert score.error == sum(predicted[row] != kind for row, kind in kb.query("fruit(R, F)")) / 120
    assert score.conditions is None


@each_computed
def test_a_loaded_model_is_no_input_to_the_next(learner, fruit):
    kb = rl.load(fruit)
    model = learn_fruit(kb, learner)
    kb.add(model)
    assert str(learn_fruit(kb, learner)) == str(model)


@each_regressor
def test_a_regression_is_saved_queried_explained_and_scored(learner, fruit, tmp_path):
    kb = rl.load(fruit)
    learn_weight(kb, learner).save(tmp_path / "model.dl")
    model, loaded = rl.load_model(tmp_path / "model.dl"), rl.load(fruit, tmp_path / "model.dl")
    predicted = model.predict(kb)
    assert len(predicted) == 120
    assert dict(loaded.query("predicted_weight(R, W)")) == predicted
    assert len(str(loaded.why(f"predicted_weight(f1, {predicted['f1']})")).splitlines()) > 1
    assert str(learn_weight(loaded, learner)) == str(model)
    score, errors = (
        rl.evaluate(kb, model=model).scores["model"],
        [abs(predicted[r] - w) for r, w in kb.query("weight(R, W)")],
    )
    assert score.mae == pytest.approx(sum(errors) / len(errors))
    assert learner in BASELINES or score.r_squared > 0.3
    new = model.predict(table(tmp_path, "id,Colour,Shop,Fruit\nn1,mauve,z,fig\nn2,,,\n"))
    assert [5 <= each <= 200 for each in new.values()] == [True, True]


@each_regressor
@pytest.mark.parametrize(
    "text", ["a,b,weight\nx,1,2.5\n", "a,b,weight\nx,1,2.5\ny,2,2.5\nx,4,2.5\nx,7,2.5\n", "weight\n2.5\n"]
)
def test_one_row_or_one_number_predicts_that_number(learner, text, tmp_path):
    kb = table(tmp_path, text)
    assert list(learn_weight(kb, learner).predict(kb).values()) == pytest.approx([2.5] * text.count("2.5"), abs=0.01)


@each_regressor
def test_a_regression_refuses_symbols_and_predicates(learner, tmp_path):
    kb = table(tmp_path, "a,weight\nx,light\ny,heavy\n")
    with pytest.raises(rl.RulelearnError, match=r"(?s)predicts numbers, and weight is light.*table.csv:2"):
        learn_weight(kb, learner)
    kb.add("odd(1).")
    with pytest.raises(rl.RulelearnError, match="odd/1 is a predicate"):
        rl.learn(kb, target="odd/1", learner=learner, **FOR_NUMBERS[learner])


@pytest.mark.parametrize("learner", FOR_ROWS)
def test_a_model_with_no_target_reads_back_and_needs_rows(learner, fruit, tmp_path):
    model = rl.learn(rl.load(fruit), learner=learner)
    model.save(tmp_path / "model.dl")
    assert str(rl.load_model(tmp_path / "model.dl")) == str(model)
    assert str(rl.learn(rl.load(fruit, tmp_path / "model.dl"), learner=learner)) == str(model)
    with pytest.raises(rl.RulelearnError, match="no rows"):
        rl.learn(table(tmp_path, "a,b\n"), learner=learner)


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_command_line_lists_its_settings_and_biases(learner, capsys):
    assert run(["learners", learner]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert all(f"--set {name}=" in shown for name in describe(LEARNERS[learner].settings))
    assert all(bias.split()[0] in shown for bias in LEARNERS[learner].biases)
