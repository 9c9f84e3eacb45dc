import pytest

import rulelearn as rl


def learn(tmp_path, cell, **options):
    rows = [f"{cell(row, row % 2)},{'abc'[row % 3]},{'yes' if row % 2 else 'no'}\n" for row in range(40)]
    (tmp_path / "people.csv").write_text("".join(["Extra,Town,Left\n", *rows]))
    return str(rl.learn(rl.load(tmp_path / "people.csv"), target="left", **options))


@pytest.mark.parametrize(
    ("cell", "warning", "is_used"),
    [
        (lambda row, left: "", "Extra is empty", False),
        (lambda row, left: f"name{row}", "Extra is unique in every row, so it is not used", False),
        (lambda row, left: 100 + row // 2 + 20 * left, "Extra is unique in every row, and may only number", True),
        (lambda row, left: "gone" if left else "here", "Extra gives Left away", True),
        (lambda row, left: left, "Extra gives Left away", True),
        (lambda row, left: f"2025-01-{row // 2 + 1:02}" if left else "", "Extra gives Left away", True),
    ],
)
def test_a_suspect_column_draws_a_warning_unless_it_is_ignored(tmp_path, cell, warning, is_used):
    with pytest.warns(rl.RulelearnWarning, match=warning):
        assert ("extra(" in learn(tmp_path, cell)) == is_used
    assert "extra(" not in learn(tmp_path, cell, ignore="extra")


def test_a_measurement_may_be_distinct_in_every_row(tmp_path):
    assert "extra(" in learn(tmp_path, lambda row, left: row * 0.37 + 50 * left)


def orders(tmp_path, shops):
    """Orders of odd shops are late."""
    (tmp_path / "shops.csv").write_text("id\n" + "".join(f"{shop}\n" for shop in range(shops)))
    rows = (f"{row % shops},{'yes' if row % shops % 2 else 'no'}\n" for row in range(30))
    (tmp_path / "orders.csv").write_text("".join(["shop_id,late\n", *rows]))
    return rl.load(tmp_path)


def test_a_link_to_a_parent_of_its_own_is_left_out_in_silence(tmp_path):
    assert "shop_id" not in str(rl.learn(orders(tmp_path, 30), target="late", learner="id3"))


@pytest.mark.parametrize("learner", ["id3", "naive_bayes"])
def test_a_link_that_many_rows_share_is_nominal(tmp_path, learner):
    kb = orders(tmp_path, 6)
    model = rl.learn(kb, target="late", learner=learner)
    assert "<=" not in str(model)
    assert list(model.predict(kb).values()) == ["no", "yes"] * 15


def test_a_network_that_was_learned_earlier_gives_no_attributes(tmp_path):
    (tmp_path / "days.csv").write_text("sky,play\n" + "blue,yes\ngrey,no\n" * 4)
    kb = rl.load(tmp_path / "days.csv")
    before = str(rl.learn(kb, target="play"))
    kb.add(rl.learn(kb, learner="bayes_net"))
    assert str(rl.learn(kb, target="play")) == before
