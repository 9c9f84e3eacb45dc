"""A rule holds of the same rows once the helpers that look things up are written into it."""

import random

import pytest

from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.models.prose.sentences import Prose
from rulelearn.models.unfolding import Lookups
from tests.tasks.tables import csv_text, knowledge_of

HELPERS = """
its_seats(R, Seats) :- trips(R), trips_bus_id(R, Bus), buses_seats(Bus, Seats).
its_fuel(R, Fuel) :- trips_bus_id(R, Bus), buses_fuel(Bus, Fuel).
its_land(R, Land) :- trips_bus_id(R, Bus), buses_maker_id(Bus, Maker), makers_land(Maker, Land).
has_bus(R) :- trips_bus_id(R, Bus), buses(Bus).
has_no_fuel(R) :- trips_bus_id(R, Bus), buses(Bus), not buses_fuel(Bus, _).
day(R, Weekday) :- trips_date(R, Date), Weekday = weekday(Date).
its_rain(R, Rain) :- trips_date(R, D), trips_length(R, L), sky_date(S, D), sky_zone(S, L), sky_rain(S, Rain).
has_stop(R) :- stops_trip_id(Stop, R), stops_wait(Stop, 1).
has_any_stop(R) :- stops_trip_id(_, R).
shares_bus(R, Length) :- trips_bus_id(R, Bus), trips_bus_id(Other, Bus), trips_length(Other, Length).
"""
CONDITIONS = [
    *("its_seats(R, S), S > 1", "its_seats(R, T), T <= 2", "day(R, D), D > 3", "trips_length(R, L), L > 1"),
    *("its_rain(R, W), W > 0", "its_rain(R, V), V < 2", "not its_rain(R, 1)", "not its_rain(R, _)"),
    *("shares_bus(R, A), A > 2", "shares_bus(R, B), B < 2", "trips_bus_id(R, Bus), Bus > 2"),
    *(
        sign + atom
        for sign in ("", "not ")
        for atom in (
            *(
                "its_seats(R, _)",
                "its_seats(R, 2)",
                "its_fuel(R, gas)",
                "its_fuel(R, _)",
                "its_land(R, se)",
                "its_land(R, _)",
                "has_bus(R)",
            ),
            *("has_no_fuel(R)", "day(R, 2)", "day(R, _)", "has_stop(R)", "has_any_stop(R)", "trips_bus_id(R, _)"),
        )
    ),
]


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    draw = random.Random(0)

    def some(size, *values):
        return draw.choices([*values, ""], k=size)

    dates = [f"2024-05-0{day}" for day in range(1, 8)]
    return knowledge_of(
        tmp_path_factory.mktemp("buses"),
        ":- link(trips, [date, length], sky). :- key(sky, [date, zone]).",
        trips=csv_text(id=range(80), bus_id=some(80, *range(13)), length=some(80, 1, 2, 3), date=some(80, *dates)),
        buses=csv_text(id=range(12), seats=some(12, 1, 2, 3), fuel=some(12, "gas", "oil"), maker_id=some(12, 0, 1, 2)),
        sky=csv_text(date=dates * 2, zone=[1] * 7 + [2] * 7, rain=some(14, 0, 1, 2)),
        makers=csv_text(id=range(3), land=["se", "de", ""]),
        stops=csv_text(id=range(60), trip_id=some(60, *range(80)), wait=some(60, 1, 2)),
    )


def unfolded(knowledge, text):
    return Lookups(knowledge, parse_program(HELPERS)).unfolded(parse_program(text)[0])


def test_the_same_rows_pass(knowledge):
    draw, passed = random.Random(1), 0
    for _ in range(150):
        body = ", ".join(draw.sample(CONDITIONS, draw.randint(1, 4)))
        after = show(unfolded(knowledge, f"after(R) :- trips(R), {body}."))
        rules = parse_program(f"{HELPERS} before(R) :- trips(R), {body}. {after}")
        view = knowledge.view(rules=rules)
        rows = [set(view.tuples(view.relation(each.head.predicate))) for each in rules[-2:]]
        assert rows[0] == rows[1], (body, after)
        passed += bool(rows[0])
    assert passed > 60


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "trips(R), not its_fuel(R, gas), its_seats(R, S), S > 1, its_land(R, se)",
            "trips_bus_id(R, Bus), buses_seats(Bus, Seats), Seats > 1, buses_maker_id(Bus, Maker), "
            "not buses_fuel(Bus, gas), makers_land(Maker, se)",
        ),
        (
            "its_rain(R, A), A > 0, not its_rain(R, 2)",
            "trips_date(R, D), trips_length(R, L), sky_date(S, D), sky_zone(S, L), sky_rain(S, Rain), Rain > 0, "
            "not sky_rain(S, 2)",
        ),
        ("trips(R), day(R, 6)", "trips_date(R, Date), weekday(Date) = 6"),
        ("trips(R), not its_fuel(R, gas)", "trips(R), not its_fuel(R, gas)"),
        ("trips(R), has_stop(R), has_any_stop(R)", "trips(R), has_stop(R), has_any_stop(R)"),
    ],
)
def test_conditions_share_their_link(knowledge, body, expected):
    assert show(unfolded(knowledge, f"late(R) :- {body}.")) == f"late(R) :- {expected}."


def test_a_link_of_several_columns_is_said_as_one(knowledge):
    rule = unfolded(knowledge, "late(R) :- its_rain(R, A), A > 0, its_seats(R, 2).")
    assert Prose(knowledge).conditions(rule) == ["the sky's rain is above 0", "the bus's seats is 2"]
