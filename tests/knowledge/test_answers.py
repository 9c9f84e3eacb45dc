import pandas as pd
import polars as pl
import pytest

import rulelearn as rl

BIG = 2**62 + 1


def answers(program, goal):
    kb = rl.load()
    kb.add(program)
    return kb.query(goal)


def test_frames_hold_the_answers_exactly():
    found = answers(f"p(b, {BIG}, 0.5, x, 0.5). p(a, -1, 2, 3, {BIG}).", "p(S, I, F, M, W)")
    frame = found.to_pandas()
    assert list(frame.itertuples(index=False, name=None)) == list(found)
    assert [frame[name].dtype.kind for name in "IFMW"] == ["i", "f", "O", "O"]
    assert found.to_polars().rows() == [("a", -1, 2.0, "3", str(BIG)), ("b", BIG, 0.5, "x", "0.5")]
    assert found.to_polars().dtypes == [pl.String, pl.Int64, pl.Float64, pl.String, pl.String]


def test_frames_of_no_answers_or_no_variables_have_their_shape():
    for goal, shape in (("p(X), X > 1", (0, 1)), ("p(1)", (1, 0)), ("p(2)", (0, 0))):
        found = answers("p(1).", goal)
        assert found.to_pandas().shape == found.to_polars().shape == shape


def test_a_notebook_gets_the_first_answers_and_their_count():
    html = answers("".join(f"p({n})." for n in range(1500)), "p(X)")._repr_html_()
    assert html.count("<td>") == 30
    assert "the first 30 of 1,500 answers" in html


@pytest.mark.filterwarnings("ignore:column x gives y away")
def test_a_notebook_shows_markup_as_text():
    kb = rl.load(pd.DataFrame({"x": ["<b>a", "c"] * 10, "y": ["<b>yes", "no"] * 10}))
    for shown in (kb.query("x(R, X)"), rl.learn(kb, target="y")):
        assert "<b>" not in shown._repr_html_()
        assert "&lt;b&gt;" in shown._repr_html_()
