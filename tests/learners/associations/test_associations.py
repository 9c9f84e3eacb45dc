"""Association rules against brute force and mlxtend, and the model at work."""

import re
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

import rulelearn as rl
from tests.cli.running import ROOT

COLUMNS = {"basket": "basket", "item": "item"}


def load(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return rl.load(folder / name)


def shop(folder, seed, size=70, name="table.csv"):
    random = Random(seed)
    baskets = [{item for item in "abcdef" if random.random() < 0.5} or {"g"} for _ in range(size)]
    lines = [f"{number},{item}\n" for number, basket in enumerate(baskets) for item in sorted(basket)]
    return baskets, load(folder, "basket,item\n" + "".join(lines + lines[:9]), name)


def mine(kb, **settings):
    return rl.learn(kb, learner="associations", **settings)


def parts(rule):
    head, *body = re.findall(r"\(B, (\w+)\)", rule)
    return frozenset(body), head


def rules_of(model):
    return {parts(line) for line in str(model).splitlines() if line.startswith("suggested(")}


@pytest.mark.parametrize(("seed", "support", "confidence", "lift", "longest"), [
    (0, "0.1", "0.5", "0", 7), (1, "0.01", "0.6", "1.25", 7), (2, "0.1", "0.4", "1", 3),
])  # fmt: skip
def test_the_rules_are_those_of_brute_force(tmp_path, seed, support, confidence, lift, longest):
    baskets, kb = shop(tmp_path, seed)

    def share(*items):
        return Fraction(sum(basket >= set(items) for basket in baskets), len(baskets))

    bodies = [body for size in range(1, longest) for body in combinations("abcdefg", size)]
    expected = {
        (frozenset(body), head)
        for body in bodies
        for head in set("abcdefg") - set(body)
        if share(*body, head) >= Fraction(support)
        and share(*body, head) / share(*body) >= max(Fraction(confidence), Fraction(lift) * share(head))
    }
    model = mine(kb, **COLUMNS, min_support=support, min_confidence=confidence, min_lift=lift, max_items=longest)
    assert rules_of(model) == expected != set()


def test_one_column_for_each_item_gives_the_rules_of_mlxtend(tmp_path):
    import pandas
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    baskets, _ = shop(tmp_path, 3)
    ticks = pandas.DataFrame([{item: item in basket for item in "abcdef"} for basket in baskets])
    theirs = association_rules(fpgrowth(ticks, 0.09, use_colnames=True), len(ticks), min_threshold=0.513)
    pairs = zip(theirs.antecedents, theirs.consequents, strict=True)
    model = mine(load(tmp_path, ticks.to_csv(index=False)), min_support=0.09, min_confidence=0.513)
    assert rules_of(model) == {(body, *head) for body, head in pairs if len(head) == 1} != set()


@pytest.mark.parametrize("edit", ["", "suggested(B, z) :- has(B, g), not has(B, a).\n"])
def test_many_rules_predict_and_explain_what_they_say(tmp_path, edit):
    baskets, kb = shop(tmp_path, 4)
    model = mine(kb, **COLUMNS, min_support=0.08, min_confidence=0.55)
    rules = rules_of(model)
    assert len(rules) > 32  # enough for the engine to treat them together
    expected = {(number, head) for number, basket in enumerate(baskets) for body, head in rules if body <= basket}
    assert set(model.predict(kb)) == expected
    kb.add(f"{model}{edit}")
    number, item = min(expected)
    assert {each for (each,) in kb.query(f"suggested({number}, I), I != z")} == {i for n, i in expected if n == number}
    assert re.search(r"item\(\d+, \w\) +% fact", str(kb.why(f"suggested({number}, {item})")))
    bare = baskets.index({"g"}) if {"g"} in baskets else next(n for n in range(70) if (n, item) not in expected)
    assert f"needs has({bare}, " in str(kb.why(f"suggested({bare}, {item})"))


def test_a_mixed_table_needs_no_settings_and_its_counts_are_the_engines(tmp_path):
    rows = [f"{n * 7 % 20 / 2 if n % 9 else ''},{'big' if n * 7 % 20 > 9 else 'small'},{n % 2}\n" for n in range(40)]
    kb = load(tmp_path, "weight,size,odd\n" + "".join(rows))
    model = mine(kb)
    counts = [tuple(map(int, each)) for each in re.findall(r"\((\d+) of (\d+)\)", str(model))]
    assert '"weight>' in str(model)
    assert [(each.right, each.covers) for each in rl.evaluate(kb, model=model).rules] == counts


def test_rules_are_scored_on_other_baskets(tmp_path):
    _, kb = shop(tmp_path, 5)
    others, _ = shop(tmp_path, 6, 30, "other.csv")
    result = rl.evaluate(kb, learners="associations", test=tmp_path / "other.csv", **COLUMNS, min_support=0.15)
    assert result.rules
    for each in result.rules:
        body, head = parts(each.rule)
        assert (each.covers, each.right) == tuple(sum(b >= items for b in others) for items in (body, body | {head}))
    assert "21 test baskets, 49 training baskets" in str(rl.evaluate(kb, learners="associations", **COLUMNS))


def test_a_model_keeps_apart_from_the_users_predicates_and_from_the_next():
    kb = rl.load(ROOT / "kb/baskets.csv")
    kb.add("has(ann, cat).")
    kb.add(first := mine(kb, **COLUMNS))
    assert list(kb.query("has(X, Y)")) == [("ann", "cat")]
    assert str(mine(kb, **COLUMNS)) == str(first)


@pytest.mark.parametrize(("settings", "message"), [
    ({"basket": "basket"}, "go together"),
    ({**COLUMNS, "max_items": 1}, "at least 2"),
    ({**COLUMNS, "min_support": 0.1, "max_rules": 3}, "raise min_support"),
])  # fmt: skip
def test_refusals_give_advice(settings, message):
    with pytest.raises(rl.RulelearnError, match=message):
        mine(rl.load(ROOT / "kb/baskets.csv"), **settings)


@pytest.mark.slow
def test_an_explosion_of_itemsets_is_refused_at_once(tmp_path):
    kb = load(tmp_path, "basket,item\n" + "".join(f"{n % 2},i{n // 2}\n" for n in range(80)))
    with pytest.raises(rl.RulelearnError, match="sets of items"):
        mine(kb, **COLUMNS, min_support=0.5)
