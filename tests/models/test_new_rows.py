"""A model reads next month's file as it read the one that it learned from."""

import csv

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rulelearn as rl
from rulelearn.language.words import snake_case

pytestmark = pytest.mark.filterwarnings("ignore:column .* gives .* away")


@pytest.fixture
def saved(tmp_path):
    def save(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return save


def answers(model_file, table, **options):
    """Those of `predict`, which must be those of `query`."""
    predicted = rl.load_model(model_file).predict(rl.load(table, **options))
    for sources in ((table, model_file), (model_file, table)):
        assert dict(rl.load(*sources, **options).query("predicted_y(R, Y)")) == predicted
    return predicted


@pytest.fixture
def learned(saved, tmp_path):
    def learn(rows, learner="rules", header="x,y", **options):
        kb = rl.load(saved("train.csv", header, *rows), **options)
        rl.learn(kb, target="y", learner=learner).save(tmp_path / "model.dl")
        return tmp_path / "model.dl"

    return learn


@pytest.mark.parametrize("learner", ["rules", "tree", "naive_bayes", "knn"])
@pytest.mark.parametrize("others", [2, 30])
@pytest.mark.parametrize(("trained", "new"), [("Paris", "paris"), ("2", "2.0"), ("02134", "2134"), ("NY", "ny")])
def test_a_cell_that_spells_one_trained_value_is_that_value(learned, saved, learner, others, trained, new):
    model = learned([f"{trained},a"] * 20 + [f"town {place % others},b" for place in range(90)], learner)
    assert answers(model, saved("new.csv", "x", new, "town 1")) == {1: "a", 2: "b"}


@pytest.mark.parametrize("others", [1, 30])
def test_codes_that_differ_in_case_stay_apart(learned, saved, others):
    model = learned(["AA,a"] * 20 + ["Aa,b"] * 9 + [f"k{place % others},b" for place in range(90)])
    assert answers(model, saved("new.csv", "x", "Aa", "aa", "AA")) == {1: "b", 2: "b", 3: "a"}


def test_a_column_in_another_code_stops_unless_told_to_go_on(learned, saved):
    model, new = learned(["yes,a", "no,b", "no,b"] * 9), saved("new.csv", "x", *[1, 0] * 10)
    with pytest.raises(rl.RulelearnError, match=r"(?s)x has 1, 0, .* knows: no, yes.*--new-values x"):
        rl.load_model(model).predict(new)
    assert len(answers(model, new, new_values="x")) == 20
    assert len(answers(model, saved("few.csv", "x", "maybe"))) == 1


def test_a_model_refuses_another_unit(learned, saved):
    model = learned([f"{weight} kg,{'a' if weight < 20 else 'b'}" for weight in range(1, 40, 2)])
    assert answers(model, saved("new.csv", "x", "3 KG", "33", "NA"))[2] == "b"
    with pytest.raises(rl.RulelearnError, match=r"(?s)has '70 lb', but the model learned it in kg.*new.csv:3"):
        rl.load_model(model).predict(saved("new.csv", "x", "3 kg", "70 lb"))


@pytest.mark.parametrize("others", [2, 30])
def test_no_option_of_the_training_run_is_needed_again(learned, saved, others):
    rows = ["03/04/2024,a"] * 20 + [f"01/01/{1950 + place % others},b" for place in range(90)]
    model = learned([f"r{key},{row}" for key, row in enumerate(rows)], header="name,x,y", nominal="x", key="name")
    assert answers(model, saved("new.csv", "x,name", "03/04/2024,+1", "01/01/1950,1.10")) == {"+1": "a", "1.10": "b"}


def test_a_key_that_is_respelt_in_facts_comes_back_as_written(learned, saved):
    rows = [f"{day}.03.2025,{day % 2},{'ab'[day % 2]}" for day in range(1, 29)]
    model = rl.load_model(learned(rows, header="day,x,y", key="day"))
    assert model.predict(saved("new.csv", "day,x", "31.03.2025,1")) == {"31.03.2025": "b"}
    model = rl.load_model(learned(["0,a", "1,b"] * 4))
    assert model.predict(saved("new.csv", "id,x", "7.0,1", "8.0,0")) == {"7.0": "b", "8.0": "a"}


def test_a_column_that_an_edit_brings_in_is_matched_to_its_constants(saved):
    model = saved("m.dl", ":- model(version=2, defines=predicted_y/2, target=y).", 'predicted_y(R, a) :- x(R, "Yes").')
    assert answers(model, saved("new.csv", "x", "yes", "no", "yes", "Yes")) == {1: "a", 3: "a", 4: "a"}


def test_a_loaded_model_has_no_say_in_learning(saved):
    old = saved("old.dl", ":- model(version=1, defines=predicted_y/2, target=y, columns=[nominal(x)]).")
    table = saved("t.csv", "x,y", "NA,a", *(f"{x},{'a' if x < 50 else 'b'}" for x in range(0, 99, 3)))
    assert "numeric(x)" in str(rl.learn(rl.load(table, old), target="y"))


def test_format_1_keeps_the_spellings_of_its_constants(saved):
    model = saved(
        "old.dl",
        ":- model(version=1, defines=predicted_y/2, target=y, columns=[nominal(fee), nominal(paid), nominal(gene),",
        '         nominal(seen, date_format("%d.%m.%Y")), nominal(due)]).',
        ":- ordered(predicted_y/2).",
        'predicted_y(R, fee) :- fee(R, "$1,200").',
        'predicted_y(R, none) :- fee(R, "NA").',
        'predicted_y(R, paid) :- paid(R, "Yes").',
        'predicted_y(R, gene) :- gene(R, "AA").',
        'predicted_y(R, seen) :- seen(R, "2025-03-31T14:30").',
        'predicted_y(R, due) :- due(R, "31/03/25").',
    )
    rows = ["$1,200;;;;", "NA;;;;", "$5;Yes;;;", ";yes;;;", ";;AA;;", ";;Aa;;", ";;;31.03.2025 14:30;", ";;;;31/03/25"]
    expected = {1: "fee", 2: "none", 3: "paid", 4: "paid", 5: "gene", 7: "seen", 8: "due"}
    assert answers(model, saved("new.csv", "fee;paid;gene;seen;due", *rows)) == expected


def test_format_1_matches_the_moments_of_a_computed_model(saved):
    model = saved(
        "old.dl",
        ":- model(version=1, learner=naive_bayes, defines=predicted_y/2, target=y, rows=row,",
        "         columns=[nominal(seen), nominal(fee)], reads=[nominal(seen), nominal(fee)]).",
        "predicted_y_prior(a, 0.4). predicted_y_prior(b, 0.6).",
        'predicted_y_cpt(seen, "2024-05-01 10:00", a, 0.9). predicted_y_cpt(seen, "2024-05-01 10:00", b, 0.1).',
        'predicted_y_cpt(fee, "NA", a, 0.5). predicted_y_cpt(fee, "NA", b, 0.5).',
    )
    assert answers(model, saved("new.csv", "seen,fee", "2024-05-01 10:00,NA", "2024-06-01 10:00,NA")) == {
        1: "a",
        2: "b",
    }


def test_format_1_reads_a_percentage_as_the_workbook_stores_it(saved, tmp_path):
    header = ":- model(version=1, defines=predicted_y/2, target=y, columns=[numeric(rate)])."
    book = openpyxl.Workbook()
    book.active.append(["rate"])
    book.active.append([0.07])
    book.active["A2"].number_format = "0%"
    book.save(tmp_path / "new.xlsx")
    assert answers(saved("old.dl", header, "predicted_y(R, X) :- rate(R, X)."), tmp_path / "new.xlsx") == {1: 0.07}


ODD = ["weight(kg)", "[x]", "predicted_y", "row", "not", "mod", "f(b)", "a, b", "Ünï", "%", "x y", "null", "train"]
TEXTS = st.sampled_from(ODD) | st.text("aB1 _'\"\\%(),[].:-\né", min_size=1, max_size=6).map(lambda text: f"k{text}z")


@settings(max_examples=60)
@given(
    st.tuples(TEXTS, TEXTS), st.lists(TEXTS, min_size=4, max_size=4), st.sampled_from(["rules", "tree", "naive_bayes"])
)
def test_any_headers_and_cells_survive_saving(tmp_path_factory, headers, cells, learner):
    assume(len({*map(snake_case, headers)}) == 2 and len({"".join(each.lower().split()) for each in cells}) == 4)
    folder, (one, other, *classes) = tmp_path_factory.mktemp("odd"), cells
    rows = [[one, classes[0]], [other, classes[1]]] * 4
    with (folder / "train.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([headers, *rows])
    kb = rl.load(folder / "train.csv", sep=",")
    rl.learn(kb, target=headers[1], learner=learner).save(folder / "model.dl")
    assert list(rl.load_model(folder / "model.dl").predict(kb).values()) == classes * 4


@pytest.mark.parametrize("learner", ["rules", "tree", "naive_bayes"])
def test_a_column_may_be_named_like_the_prediction(learned, saved, learner):
    model = learned(["p,a", "q,b"] * 4, learner, header="predicted_y,y")
    assert answers(model, saved("new.csv", "predicted_y", "q", "p")) == {1: "b", 2: "a"}
