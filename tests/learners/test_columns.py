"""What every learner in the registry makes of dates, stray words, huge integers, row numbers and the order of rows."""

import random
import re
from datetime import date, datetime, timedelta

import pytest

import rulelearn as rl
from rulelearn.learners.registry import LEARNERS
from tests.effort import quick_then_slow
from tests.learners.test_contract import BASELINES, FOR_NUMBERS, FOR_ROWS, OF_ATTRIBUTES, table

CLASSIFIERS = [name for name in OF_ATTRIBUTES if name not in BASELINES]
REGRESSORS = [name for name in FOR_NUMBERS if name not in BASELINES]
OF_RELATIONS = [name for name, each in LEARNERS.items() if each.fit_relation and name not in BASELINES]
SPELLINGS = {
    "number": lambda step: step + 0.5,
    "day": lambda step: (date(2024, 1, 1) + timedelta(3 * step)).isoformat(),
    "time": lambda step: (datetime(2024, 1, 1, 1) + timedelta(seconds=7 * step)).isoformat(),
    "huge": lambda step: 1_700_000_000_000_000_000 + 2 * step,
}
STEPS = [*range(25), *range(35, 60)]

each_spelling = pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)


def lines(header, rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [[header], *rows])


def shuffled(rows, seed=0):
    return random.Random(seed).sample(rows, len(rows))


def facts(rows):
    """Each row is a thing's value, or several, and its class."""
    kb = rl.load()
    for thing, (values, label) in enumerate(rows):
        kb.add(f"thing(t{thing}). " + "".join(f"x(t{thing}, {each!r}). " for each in values))
        kb.add(f"{'pos' if label == 'yes' else 'neg'}(y(t{thing}))." if label else "")
    return kb


def late(step):
    return "yes" if step >= 30 else "no"


@each_spelling
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_a_column_keeps_its_order(learner, spell, tmp_path):
    kb = table(tmp_path, lines("x,y", shuffled([(spell(step), late(step)) for step in STEPS])))
    rl.learn(kb, target="y", learner=learner).save(tmp_path / "model.dl")
    new = table(tmp_path, lines("x", [[spell(step)] for step in (-4, 70)]), "new.csv")
    assert list(rl.load_model(tmp_path / "model.dl").predict(new).values()) == ["no", "yes"]


@each_spelling
@pytest.mark.parametrize("learner", REGRESSORS)
def test_a_regression_follows_a_column(learner, spell, tmp_path):
    kb = table(tmp_path, lines("x,y", shuffled([(spell(step), 2 * step) for step in STEPS])))
    model = rl.learn(kb, target="y", learner=learner, **FOR_NUMBERS[learner])
    new = table(tmp_path, lines("x", [[spell(step)] for step in (10, 50)]), "new.csv")
    assert list(model.predict(new).values()) == pytest.approx([20, 100], abs=8)


def test_a_rule_compares_a_date_with_a_round_one(tmp_path):
    kb = table(tmp_path, lines("joined,y", [(SPELLINGS["day"](step), late(step)) for step in STEPS]))
    assert 'joined(R, J), J <= "2024-04-01"' in str(rl.learn(kb, target="y"))


def test_dates_that_are_declared_nominal_stay_so(tmp_path):
    (tmp_path / "t.csv").write_text(lines("x,y", [(SPELLINGS["day"](step % 4), step % 4 > 1) for step in range(9)]))
    assert "<=" not in str(rl.learn(rl.load(tmp_path / "t.csv", nominal="x"), target="y", learner="id3"))


def with_words(spell, label):
    """The word `never` has this class. Another word, which sorts before any date, and empty cells have the other."""
    other = "no" if label == "yes" else "yes"
    return shuffled(
        [*((spell(step), late(step)) for step in STEPS), *[("never", label), ("(tbc)", other), ("", other)] * 12]
    )


@pytest.mark.parametrize(("spelling", "label"), [("number", "yes"), ("day", "no"), ("time", "yes"), ("huge", "no")])
@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_a_stray_word_is_a_value_of_its_own(learner, spelling, label, tmp_path):
    spell = SPELLINGS[spelling]
    rows = with_words(spell, label)
    kb = table(tmp_path, lines("id,x,y", [(f"r{key}", *row) for key, row in enumerate(rows)]))
    rl.learn(kb, target="y", learner=learner).save(tmp_path / "model.dl")
    model = rl.load_model(tmp_path / "model.dl")
    predicted = dict(zip((cell for cell, _ in rows), model.predict(kb).values(), strict=True))
    assert (predicted["never"], predicted[spell(0)], predicted[spell(59)]) == (label, "no", "yes")
    assert predicted["(tbc)"] != label
    if stated := re.search(r"it gets (\d+) wrong", str(model)):
        assert int(stated[1]) == sum(predicted[cell] != truth for cell, truth in rows) == 0


@each_spelling
@pytest.mark.parametrize(
    "settings",
    [
        {"learner": "rules", "pruning": 0},
        {"learner": "tree", "prune": "none", "min_leaf": 1},
        {"learner": "tree", "prune": "none", "prune_rules": True},
        {"learner": "id3"},
        {"learner": "id3", "prune_rules": True},
        {"learner": "genetic", "generations": 5},
    ],
    ids=str,
)
def test_a_model_gets_wrong_just_what_its_learner_counted(settings, spell, tmp_path):
    for seed in range(4):
        chance = random.Random(seed)
        cells = [*map(spell, range(12)), *["never", "(tbc)", ""] * 3]
        leanings = {cell: chance.choice([0.1, 0.9]) for cell in cells}
        drawn = [(chance.choice(cells), chance.choice(cells)) for _ in range(90)]
        rows = [(key, a, b, "ny"[chance.random() < leanings[a]]) for key, (a, b) in enumerate(drawn)]
        kb = table(tmp_path, lines("id,a,b,y", rows))
        model = rl.learn(kb, target="y", **settings)
        predicted = model.predict(kb)
        assert f"it gets {sum(predicted[row[0]] != row[-1] for row in rows)} wrong" in str(model)


@each_spelling
def test_a_linear_model_gives_a_word_its_own_amount(spell, tmp_path):
    rows = [*((spell(step), 2 * step) for step in STEPS), *[("never", 500)] * 3]
    kb = table(tmp_path, lines("x,y", rows))
    model = rl.learn(kb, target="y", learner="linear")
    assert list(model.predict(kb).values()) == pytest.approx([truth for _, truth in rows], abs=0.01)
    new = table(tmp_path, lines("x", [*([spell(step)] for step in STEPS), ["soon"]]), "new.csv")
    assert model.predict(new)[len(STEPS) + 1] == pytest.approx(59)


@each_spelling
@pytest.mark.parametrize("learner", ["tree", "id3"])
def test_words_too_many_to_name_still_fail_every_comparison(learner, spell, tmp_path):
    rows = [
        *((spell(step), "yes") for step in range(150)),
        *((f"word {n}", "no") for n in range(40)),
        *[("", "no")] * 9,
    ]
    kb = table(tmp_path, lines("id,x,y", [(key, *row) for key, row in enumerate(rows)]))
    assert list(rl.learn(kb, target="y", learner=learner).predict(kb).values()) == [truth for _, truth in rows]


@pytest.mark.parametrize("learner", [*OF_RELATIONS, "tree", "naive_bayes"])
def test_moments_in_facts_order_by_time_however_they_are_spelt(learner):
    forms = ("2024-05-01 {:02}:30", "2024-05-01T{:02}:30:00", "2024-05-01T{:02}:00:00-00:30")
    kb = facts([([form.format(hour)], "yes" if hour > 11 else "no") for hour in range(24) for form in forms])
    assert len(rl.learn(kb, learner=learner).predict(kb).keys() ^ {(f"t{each}",) for each in range(36, 72)}) == 0


@each_spelling
@pytest.mark.parametrize("has_several", quick_then_slow([False, True], 1))
@pytest.mark.parametrize("learner", [*OF_RELATIONS, "tree", "id3", "naive_bayes", "knn"])
def test_facts_are_read_as_columns_are(learner, has_several, spell):
    others = [spell(0)] if has_several else []
    rows = [([spell(step), *others], late(step)) for step in STEPS]
    rows += [(["never"], "no"), (["(tbc)"], "yes"), ([], "no")] * 10
    model = rl.learn(facts(shuffled(rows)), target="y/1", learner=learner)
    new = facts([([spell(-4), *others], ""), ([spell(70), *others], ""), (["never"], ""), (["(tbc)"], "")])
    assert set(model.predict(new)) == {("t1",), ("t3",)}


@pytest.mark.parametrize("learner", [*OF_RELATIONS, "tree", "id3", "genetic", "naive_bayes", "bayes_net"])
def test_no_threshold_lies_on_a_value(learner):
    values = [round(0.1 * step, 1) for step in range(1, 7)]
    model = rl.learn(facts([([each], "yes" if each > 0.3 else "no") for each in values * 8]), learner=learner)
    assert re.findall(r"(?:[<>]=? |_cut\(x, )([\d.]*\d)", str(model))[0] == "0.35"


@each_spelling
@pytest.mark.parametrize("label", ["yes", "no"])
@pytest.mark.parametrize("link", ["down", "up"])
def test_linked_columns_are_read_alike(link, label, spell, tmp_path):
    rows = with_words(spell, label) * 2
    if link == "down":
        people = lines("id,y", [(f"p{key}", truth) for key, (_, truth) in enumerate(rows)])
        cards = lines("id,person_id,x", [(f"c{key}", f"p{key}", cell) for key, (cell, _) in enumerate(rows)])
    else:
        people = lines("id,card_id,y", [(f"p{key}", f"c{key}", truth) for key, (_, truth) in enumerate(rows)])
        cards = lines("id,x", [(f"c{key}", cell) for key, (cell, _) in enumerate(rows)])
    (tmp_path / "person.csv").write_text(people)
    (tmp_path / "card.csv").write_text(cards)
    kb = rl.load(tmp_path)
    model = rl.learn(kb, target="person.y", learner="tree")
    assert "it gets 0 wrong" in str(model)
    assert list(model.predict(kb).values()) == [truth for _, truth in rows]


@pytest.mark.parametrize("learner", FOR_NUMBERS)
def test_a_regression_leaves_out_the_rows_whose_target_is_a_word(learner, tmp_path):
    rows = [(step % 7, 2 * step) for step in STEPS]
    clean = rl.learn(table(tmp_path, lines("x,y", rows)), target="y", learner=learner, **FOR_NUMBERS[learner])
    kb = table(tmp_path, lines("x,y", [*rows, (3, "pending")]))
    with pytest.warns(rl.RulelearnWarning, match=r"(?s)leaves out 1 row whose y is a word, such as pending.*csv:52"):
        assert str(rl.learn(kb, target="y", learner=learner, **FOR_NUMBERS[learner])) == str(clean)
    assert "Rows with no number in y are not scored: 1." in rl.evaluate(kb, model=clean).notes


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_row_numbers_are_no_attribute_unless_they_are_named(learner, tmp_path):
    kb = table(tmp_path, lines("index,year,x,y", [(row, 2000 + row, row % 2, row < 4) for row in range(9)]))
    assert "index" not in str(rl.learn(kb, target="y", learner=learner))
    assert "year" in str(rl.learn(kb, target="y", learner="id3"))
    assert "index" in str(rl.learn(kb, target="y", learner="id3", use=["index", "x"]))


def test_row_numbers_are_no_background_and_no_feature(tmp_path):
    (tmp_path / "person.csv").write_text(lines("id,y", [(f"p{row}", row < 30) for row in range(60)]))
    (tmp_path / "cards.csv").write_text(lines("No.,person_id", [(row + 1, f"p{row}") for row in range(60)]))
    kb = rl.load(tmp_path)
    assert "cards_no" not in str(rl.learn(kb, target="person.y"))
    assert "cards_no" in str(rl.learn(kb, target="person.y", use=["cards.no"]))
    kb.add("".join(f"{'pos' if row < 30 else 'neg'}(early(p{row})). " for row in range(60)))
    assert "cards_no" not in str(rl.learn(kb, target="early/1", ignore=["person.y"]))


def test_columns_called_basket_and_item_list_purchases(tmp_path):
    kb = table(tmp_path, lines("basket,item", [(basket, item) for basket in range(9) for item in ("ham", "egg")]))
    named = {"basket": "basket", "item": "item"}
    assert str(rl.learn(kb, learner="associations")) == str(rl.learn(kb, learner="associations", **named))
    assert str(rl.evaluate(kb, learners=["associations"])) == str(rl.evaluate(kb, learners=["associations"], **named))


def full_of_ties(has_key):
    chance = random.Random(1)
    cells = (["a", "b", "c", ""], [0.1, 0.7, 2.3, ""], [1, 2, 3, 4], ["2024-01-01", "2024-03-05", "2024-03-06"], "pqr")
    rows = [[chance.choice(each) for each in cells] + [chance.randrange(9) / 10] for _ in range(48)]
    header = "s,f,n,d,class,amount"
    return (f"id,{header}", [[f"r{key}", *row] for key, row in enumerate(rows)]) if has_key else (header, rows)


@pytest.mark.filterwarnings("ignore::rulelearn.RulelearnWarning")
@pytest.mark.parametrize("has_key", quick_then_slow([False, True], 1))
@pytest.mark.parametrize(
    "request_",
    [
        *({"learner": name, "target": "class"} for name in OF_ATTRIBUTES),
        {"learner": "tree", "target": "class", "prune": "holdout"},
        *({"learner": name, "target": "amount", **settings} for name, settings in FOR_NUMBERS.items()),
        *({"learner": name} for name in FOR_ROWS),
    ],
    ids=str,
)
def test_the_order_of_the_rows_changes_no_model(request_, has_key, tmp_path):
    header, rows = full_of_ties(has_key)
    models = (str(rl.learn(table(tmp_path, lines(header, shuffled(rows, seed))), **request_)) for seed in range(3))
    assert len({re.sub(r"_example\(\d+", "_example(", each) for each in models}) == 1


@pytest.mark.parametrize("has_key", quick_then_slow([False, True], 1))
@pytest.mark.parametrize("split", quick_then_slow([{"holdout": 0.3}, {"folds": 3}], 1), ids=str)
def test_the_order_of_the_rows_changes_no_evaluation(split, has_key, tmp_path):
    header, rows = full_of_ties(has_key)
    tables = (table(tmp_path, lines(header, shuffled(rows, seed))) for seed in range(4))
    scores = [rl.evaluate(kb, target="class", learners=["id3"], **split).scores["id3"] for kb in tables]
    assert len({(each.error, each.training_error) for each in scores}) == 1


@pytest.mark.parametrize("learner", quick_then_slow([*OF_RELATIONS, "tree", "mlp"], 1))
def test_the_order_of_facts_changes_no_model(learner):
    chance = random.Random(2)
    stated = [f"knows(p{chance.randrange(20)}, p{chance.randrange(20)})." for _ in range(30)]
    stated += [f"age(p{each}, {chance.randrange(5) + 0.5})." for each in range(20)]
    stated += [f"{chance.choice(['pos', 'neg'])}(y(p{each}))." for each in range(20)]
    models = set()
    for seed in range(3):
        kb = rl.load()
        kb.add(" ".join(shuffled(stated, seed)))
        models.add(str(rl.learn(kb, learner=learner, **({"literals": 2} if learner == "optimal" else {}))))
    assert len(models) == 1


@pytest.mark.parametrize("learner", ["rules", "knn", "mlp"])
def test_the_order_of_linked_rows_changes_no_model(learner, tmp_path):
    chance = random.Random(3)
    sales = [(f"s{chance.randrange(60)}", chance.choice([0.1, 0.2, 0.3, 0.7])) for _ in range(300)]
    shops = [(f"s{key}", sum(price for shop, price in sales if shop == f"s{key}") > 1.5) for key in range(60)]
    models = set()
    for seed in range(3):
        (tmp_path / "shops.csv").write_text(lines("id,y", shuffled(shops, seed)))
        (tmp_path / "sales.csv").write_text(lines("shop_id,price", shuffled(sales, seed)))
        models.add(str(rl.learn(rl.load(tmp_path), target="shops.y", learner=learner)))
    assert len(models) == 1
    assert "sum" in models.pop()


@pytest.mark.parametrize(
    ("as_of", "is_seen"),
    [
        ("2024-05-01", True),
        ("2024-05-01 00:00", False),
        ("2024-05-01 12:00:00", False),
        ("2024-05-01T18:00", True),
        ("2024-05-01T20:00:00+09:00", False),
        ("2024-05-01T14:00:00-04:00", True),
        ("2024-04-30", False),
    ],
)
def test_an_as_of_is_a_moment_or_a_whole_day(as_of, is_seen, tmp_path):
    gone = [key % 3 == 0 for key in range(90)]
    calls = [(key, "2024-04-01") for key in range(90)] + [(key, "2024-05-02") for key in range(0, 90, 6)]
    calls += [(key, "2024-05-01 18:00:00") for key in range(90) if gone[key]]
    (tmp_path / "customers.csv").write_text(lines("id,gone", enumerate(gone)))
    (tmp_path / "calls.csv").write_text(lines("customer_id,at", calls))
    kb = rl.load(tmp_path)
    model = rl.learn(kb, target="customers.gone", as_of=as_of)
    assert [str(each).lower() == "true" for each in model.predict(kb).values()] == [is_seen and each for each in gone]
