"""Folds and test data when the target's table is one of several."""

import pytest

import rulelearn


def shop(folder, complains, size=40):
    """Just the customers who complain leave. Every shop numbers its customers and tickets from 1."""
    folder.mkdir()
    numbers = range(1, size + 1)
    customers = "".join(f"{n},{'yes' if complains(n) else 'no'}\n" for n in numbers)
    tickets = "".join(f"{n},{size + 1 - n},{'complaint' if complains(size + 1 - n) else 'query'}\n" for n in numbers)
    (folder / "customers.csv").write_text(f"id,left\n{customers}")
    (folder / "tickets.csv").write_text(f"id,customer_id,kind\n{tickets}")
    return folder


def test_held_out_rows_are_predicted_from_their_linked_rows(tmp_path):
    kb = rulelearn.load(shop(tmp_path / "shop", lambda n: n % 3 == 0))
    scores = rulelearn.evaluate(kb, target="customers.left", folds=2).scores
    assert (scores["rules"].error, scores["majority"].error) == (0, 13 / 40)


def test_a_test_folder_replaces_every_table(tmp_path):
    kb = rulelearn.load(shop(tmp_path / "old", lambda n: n % 3 == 0))
    with pytest.warns(rulelearn.RulelearnWarning, match="have the id of a training row"):
        found = rulelearn.evaluate(kb, target="customers.left", test=shop(tmp_path / "new", lambda n: n % 3 == 1))
    assert found.scores["rules"].confusion == {("yes", "yes"): 14, ("no", "no"): 26}


def test_a_lone_test_table_is_linked_to_the_training_tables(tmp_path):
    folder = shop(tmp_path / "shop", lambda n: n % 3 == 0)
    header, *rows = (folder / "customers.csv").read_text().splitlines(keepends=True)
    (folder / "customers.csv").write_text("".join([header, *rows[:34]]))
    (tmp_path / "later.csv").write_text("".join([header, *rows[34:]]))
    found = rulelearn.evaluate(rulelearn.load(folder), target="customers.left", test=tmp_path / "later.csv")
    assert found.scores["rules"].confusion == {("yes", "yes"): 2, ("no", "no"): 4}


@pytest.mark.filterwarnings("ignore:column partner is unique")
def test_no_label_leaks_through_a_link_between_held_out_rows(tmp_path):
    """Partners share a label that nothing else tells of."""
    rows = "".join(f"{n},{n ^ 1},{'yes' if n // 2 * 7 % 11 < 5 else 'no'}\n" for n in range(2, 82))
    (tmp_path / "people.csv").write_text(f"id,partner,left\n{rows}")
    (tmp_path / "links.dl").write_text(":- link(people, partner, people).")
    kb = rulelearn.load(tmp_path / "people.csv", tmp_path / "links.dl")
    assert rulelearn.evaluate(kb, target="people.left", folds=2).scores["rules"].error > 0.3
