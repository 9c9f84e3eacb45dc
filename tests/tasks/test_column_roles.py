"""What columns are taken for, and what a learner is then offered of a database."""

import random
import re

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.tasks.attributes import Nominal
from rulelearn.tasks.column_roles import role_of
from rulelearn.tasks.targets import resolve_target
from rulelearn.tasks.view import attribute_view
from tests.tasks.tables import csv_text, knowledge_of

MANY = range(200)
COLUMNS = {
    "amount": {
        "points": [0, 25, 18],
        "years": [1, 12, 30],
        "number_of_children": [0, 2, 5],
        "calls_per_day": [3, 9, 20],
        "orders_last_month": [0, 4, 11],
        "day_minutes": [3, 9, 20],
        "wait_time": [5, 75, 180],
        "price": [1999.5, 2010, 1850],
        "paid_status": [0, 1],
    },
    "year": {"yearID": [1871, 2016], "built": [1956, 2013], "model_year": [*range(1990, 2010), 0]},
    "date part": {"month": [1, 12], "day_of_week": [1, 7], "due_day": [2, 31], "start_time": [515, 1359, 2200]},
    "date": {"placed": ["2024-01-02", "2024-03-04"]},
    "id": {"statusId": [1, 5, 11], "shirt_number": [7, 44], "token": [f"t{each}" for each in MANY]},
    "code": {"zip": [10001, 94110], "colour": ["red", "blue"], "plan_name": ["basic", "gold"]},
    "name": {
        "surname": ["Ng", "Roy"],
        "nameFirst": ["Al", "Bo"],
        "remark": [f"the parcel came {each % 90} days later than promised" for each in MANY],
    },
}


@pytest.mark.parametrize("role", COLUMNS)
def test_a_role_is_told_by_name_and_values(tmp_path, role):
    columns = {name: [values[row % len(values)] for row in MANY] for name, values in COLUMNS[role].items()}
    table = knowledge_of(tmp_path, things=csv_text(id=MANY, other=MANY, **columns)).catalog.tables[0]
    assert {name: role_of(table, table.column(name)) for name in columns} == dict.fromkeys(columns, role)


@pytest.fixture
def club(tmp_path):
    draw = random.Random(0)

    def some(values, size=200):
        return draw.choices(values, k=size)

    members = csv_text(
        id=MANY,
        surname=some(["Ng", "Roy", "Diaz"]),
        birth_day=some(range(1, 29)),
        zip=some([10001, 94110, 60601]),
        town_id=some(range(30)),
        height=some(range(150, 200)),
        left=some(["yes", "no"]),
    )
    towns = csv_text(id=range(30), size=some(range(500), 30))
    prizes = csv_text(id=MANY, member_id=some(MANY), year=some(range(1990, 2020)), sum=some(range(500)))
    return knowledge_of(tmp_path, members=members, towns=towns, prizes=prizes)


def test_names_birthdays_and_fine_ids_are_tested_only_on_request(club):
    target = resolve_target(club, "members.left")
    offered = {each.name: each for each in attribute_view(club, target).attributes}
    assert list(offered) == ["zip", "height"]
    assert isinstance(offered["zip"], Nominal)
    asked = attribute_view(club, target, use=["surname", "birth_day", "town_id"]).attributes
    assert [each.name for each in asked] == ["surname", "birth_day", "town_id"]
    with_all = attribute_view(club, target, use=["members", "members.surname"]).attributes
    assert [each.name for each in with_all] == ["surname", "zip", "height"]


def test_years_are_not_added_up(tmp_path):
    draw = random.Random(0)
    won = [(member, draw.randint(1990, 2020)) for member in MANY for _ in range(draw.randint(1, 5))]
    is_recent = [np.mean([year for who, year in won if who == member]) > 2005 for member in MANY]
    (tmp_path / "members.csv").write_text(csv_text(id=MANY, recent=[("no", "yes")[int(each)] for each in is_recent]))
    (tmp_path / "cars.csv").write_text(csv_text(member_id=[who for who, _ in won], built=[year for _, year in won]))
    text = str(rl.learn(rl.load(tmp_path), target="members.recent"))
    assert "cars_built" in text
    assert not re.search(r"(sum|mean) \{ Built", text)
