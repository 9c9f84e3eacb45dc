import datetime

import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.features.database.own_columns import unread_columns
from rulelearn.features.database.timeline import Timeline
from rulelearn.language.syntax import Variable
from rulelearn.tasks.targets import resolve_target
from tests.features.database import clubs


def timeline_of(kb, target, as_of=None):
    return Timeline(kb._knowledge, resolve_target(kb._knowledge, target), as_of)


def clocks_of(kb, timeline):
    tables = kb._knowledge.catalog.tables
    return {each.name: "out" if timeline.is_left_out(each) else str(timeline.clock(each)) for each in tables}


def days(*parts):
    return (datetime.datetime(*parts) - datetime.datetime(1970, 1, 1)) / datetime.timedelta(1)


@pytest.mark.parametrize(
    ("cells", "known"),
    [
        ({"yearID": 1999}, days(1999, 12, 31)),
        ({"year": 2024, "month": 2}, days(2024, 2, 29)),
        ({"year": 2024, "month": 12}, days(2024, 12, 31)),
        ({"sale_year": 2024, "sale_month": 2, "sale_day": 3}, days(2024, 2, 3)),
        ({"year": 2024, "month": 2, "day": 3, "stamp": "2024-02-04T03:00:00Z"}, days(2024, 2, 4, 3)),
        ({"date": 930705}, days(1993, 7, 5)),
        ({"date": 50705, "n": 1}, days(2005, 7, 5)),
        ({"date": 19930705}, days(1993, 7, 5)),
        ({"created_at": 1_700_006_400}, days(2023, 11, 15)),
        ({"timestamp": 1_700_028_000_000}, days(2023, 11, 15, 6)),
        ({"shipped": "2024-03-09", "placed": "2024-03-01", "birth_date": "1970-01-05"}, days(2024, 3, 1)),
        ({"model_year": 1999, "sold": "2024-03-01"}, days(2024, 3, 1)),
    ],
)
def test_a_row_is_known_at_its_own_date(cells, known):
    kb = rl.load({"people": pd.DataFrame({"id": [1], "y": "a"}), "rows": pd.DataFrame([{"people_id": 1, **cells}])})
    clock = timeline_of(kb, "y", "2030-01-01").clock(kb._knowledge.catalog.tables[1])
    assert clock.numbers.tolist() == [known]
    solved = kb._knowledge.solve(clock.literals(Variable("Row"), day := Variable("Day")), [day])
    assert kb._knowledge.dictionary.decode_all(solved.columns[0]) == [known]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return clubs.save(clubs.club(0, visits=120), tmp_path_factory.mktemp("club") / "club")


def test_a_row_with_no_date_goes_by_its_parent_or_is_left_out(folder):
    timeline = timeline_of(kb := rl.load(folder), "good")
    assert timeline.moment.name == "fairs.held"
    assert clocks_of(kb, timeline) == {
        **dict.fromkeys(["fairs", "sales", "visits"], "fairs.held"),
        "calls": "calls.made_at",
        "seasons": "seasons.year",
        "members": "None",
        "notes": "out",
    }
    assert {column.name: why for column, why in unread_columns(timeline).items()} == {
        "fair_id": "restates",
        "left": "later",
    }


def test_a_beginning_is_no_moment_unless_it_is_named(folder):
    kb = rl.load(folder)
    assert timeline_of(kb, "members.plan").moment is None
    assert timeline_of(kb, "members.plan", "joined").moment.name == "members.joined"
    assert timeline_of(kb, "good", "members.joined").moment.name == "members.joined"
    kb.add(":- dated(members, joined). :- dated(calls, solved).")
    assert clocks_of(kb, timeline := timeline_of(kb, "members.plan"))["calls"] == "calls.solved"
    assert timeline.moment.name == "members.joined"


def test_what_only_restates_the_moment_is_no_attribute():
    dates = pd.date_range("2023-01-01", periods=300)
    cells = {"day": dates, "year": dates.year, "month": dates.month, "serial": range(500, 1400, 3)}
    cells |= {"weekday": dates.day_of_week, "period": dates.strftime("P%m"), "y": ["a", "b"] * 150}
    cells |= {
        "closed": (dates + pd.Timedelta(days=9)).where(dates.day > 15),
        "verdict": [(x and "ok") or None for x in dates.day > 15],
    }
    unread = unread_columns(timeline_of(rl.load(pd.DataFrame(cells)), "y", "day"))
    assert {each.name for each in unread} == set(cells) - {"weekday", "y"}


@pytest.mark.parametrize(
    ("program", "options", "message"),
    [
        (":- dated(calls, minutes).", {}, "dated needs dates or a link, and calls.minutes"),
        (":- dated(calls, solvd).", {}, "did you mean solved"),
        (":- dated(calls).", {}, "dated takes a table and its column"),
        ("", {"outcome": "spend"}, "did you mean spent"),
        ("", {"outcome": "left", "as_of": "left"}, "is an outcome"),
        ("", {"as_of": "fairs.hold"}, "did you mean fairs.held"),
        ("", {"as_of": "visits.lef"}, "did you mean visits.left"),
    ],
)
def test_a_mistake_is_named(folder, program, options, message):
    def learn():
        (kb := rl.load(folder)).add(program)
        rl.learn(kb, target="good", **options)

    with pytest.raises(rl.RulelearnError, match=message):
        learn()
