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
