import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rulelearn as rl


def cells(source, column="x", **options):
    return dict(rl.load(source, **options).query(f"{column}(R, V)"))


@pytest.fixture(params=["polars", "pandas", "parquet"])
def carried(request, tmp_path):
    def carry(frame):
        frame.write_parquet(tmp_path / "t.parquet")
        arrow_backed = frame.to_pandas(use_pyarrow_extension_array=True)
        return {"polars": frame, "pandas": arrow_backed, "parquet": tmp_path / "t.parquet"}[request.param]

    return carry


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([2**63 - 1, None, -(2**63)], pl.Int64, {1: 2**63 - 1, 3: -(2**63)}),
        ([2**64 - 1, None, 1], pl.UInt64, {1: str(2**64 - 1), 3: 1}),
        ([0.1, float("nan"), 2.0], pl.Float32, {1: 0.1, 3: 2}),
        ([0.5, None, float("inf")], pl.Float64, {1: 0.5, 3: "inf"}),
        ([Decimal("1.10"), None, Decimal(3)], pl.Decimal(9, 2), {1: 1.1, 3: 3}),
        ([True, None, False], pl.Boolean, {1: "true", 3: "false"}),
        (["1.10", "", "1e3"], pl.String, {1: "1.10", 3: "1e3"}),
        (["13/04/2024", None, "n/a"], pl.String, {1: "2024-04-13"}),
        (["1.10", " ", "3"], pl.String, {1: 1.1, 3: 3}),
        ([None, dt.date(1066, 10, 14)], pl.Date, {2: "1066-10-14"}),
        ([None, dt.datetime(2024, 1, 2, 3, 4)], pl.Datetime, {2: "2024-01-02T03:04:00"}),
        ([None, dt.datetime(2024, 1, 2, tzinfo=dt.UTC)], pl.Datetime("us", "CET"), {2: "2024-01-02"}),
        ([None, dt.time(3, 4)], pl.Time, {2: "03:04:00"}),
        ([None, None], pl.Null, {}),
        ([], pl.Int64, {}),
        ([], pl.String, {}),
    ],
)
def test_each_type_gives_its_values(values, dtype, expected, carried):
    frame = pl.DataFrame({"x": pl.Series(values, dtype=dtype), "y": range(len(values))})
    assert repr(cells(carried(frame))) == repr(expected)


def test_a_nested_column_is_refused_by_name(carried):
    with pytest.raises(rl.RulelearnError, match="column tags holds"):
        rl.load(carried(pl.DataFrame({"tags": [[1], [2, 3]]})))


def test_table_options_apply(carried):
    source = carried(pl.DataFrame({"k": ["a", "b"], "x": [-1, 5], "t": ["007", "none"]}))
    assert cells(source, key="k", missing=["-1"]) == {"b": 5}
    assert cells(source, "t", numeric="t", missing="none") == {1: 7}
    with pytest.raises(rl.RulelearnError, match="must hold numbers") as caught:
        rl.load(source, numeric="t")
    assert caught.value.origin.line == 2


def test_a_duration_is_its_seconds():
    durations = {"x": [None, dt.timedelta(minutes=2)]}
    assert cells(pd.DataFrame(durations)) == cells(pl.DataFrame(durations)) == {2: 120}


def test_the_format_of_dates_in_text_can_be_given(carried):
    assert cells(carried(pl.DataFrame({"x": ["03/04/2024"]})), date_format="%d/%m/%Y") == {1: "2024-04-03"}


def test_narrow_floats_are_their_shortest_decimals():
    draw = np.random.default_rng(0)
    narrow = (draw.normal(size=20_000) * 10.0 ** draw.integers(-20, 12, 20_000)).astype(np.float32)
    assert list(cells(pd.DataFrame({"x": narrow})).values()) == [float(str(each)) for each in narrow]


def test_an_index_that_says_something_is_kept():
    frame = pd.DataFrame({"name": ["ann", "bob"], "town": ["rome", "rome"], "x": [1, 2]})
    assert cells(frame.set_index("name")) == cells(frame.set_axis(["ann", "bob"])) == {"ann": 1, "bob": 2}
    assert cells(frame.set_index("name", drop=False)) == {"ann": 1, "bob": 2}
    assert cells(frame.set_index("name"), key="x") == {1: 1, 2: 2}
    assert cells(frame.set_index("town"), "town") == {1: "rome", 2: "rome"}
    assert cells(frame.set_index(["town", "name"]), "name") == {1: "ann", 2: "bob"}
    assert cells(frame[::-1]) == {1: 2, 2: 1}


def test_bins_periods_and_mixed_objects():
    frame = pd.DataFrame({"x": pd.cut([1, 9], [0, 5, 10]), "m": pd.period_range("2024-01", periods=2, freq="M")})
    frame["o"] = pd.Series([2**62 + 1, "a"], dtype=object)
    assert list(rl.load(frame).query("frame(X, M, O)")) == [
        ("(0, 5]", "2024-01", 2**62 + 1),
        ("(5, 10]", "2024-02", "a"),
    ]


def test_later_changes_do_not_leak_in():
    numbers = np.array([1, 2])
    frame = pd.DataFrame({"x": numbers, "t": ["a", "b"]}, copy=False)
    kb = rl.load(frame)
    numbers[0], frame.loc[1, "t"] = 9, "z"
    assert list(kb.query("frame(X, T)")) == [(1, "a"), (2, "b")]


def test_several_frames_are_kept_apart():
    people, pets = pd.DataFrame({"id": [7], "name": ["ann"]}), pl.DataFrame({"owner": [7]})
    assert list(rl.load({"People": people, "pets": pets}).query("pets_owner(_, P), people_name(P, N)")) == [(7, "ann")]
    assert list(rl.load(people, pets).query("frame_2_owner(_, P), frame_name(P, N)")) == [(7, "ann")]
    with pytest.raises(rl.RulelearnError, match="'a' is a list"):
        rl.load({"a": [1]})
    with pytest.raises(rl.RulelearnError, match="has no tables"):
        rl.load({})
