import numpy as np
import pandas as pd
import pytest

from rulelearn.checking.review import review
from rulelearn.errors import ProgramError, SourceError
from rulelearn.knowledge import Knowledge
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.options import TableOptions


def database(**tables):
    knowledge = Knowledge()
    knowledge.load({name: pd.DataFrame(columns) for name, columns in tables.items()})
    return knowledge


def links(knowledge):
    return {str(link): link.found_by for link in knowledge.links}


@pytest.mark.parametrize(
    "header", ["customer_id", "CustomerID", "customerid", "id_customer", "customer", "cust_id", "billing_customer_id"]
)
def test_a_name_makes_a_link(header):
    found = database(customers={"id": [1, 2, 3]}, orders={"id": [1, 2, 3], header: [1, 1, 3]}).links
    assert [(each.column.header, each.parent.name, each.found_by) for each in found] == [(header, "customers", "name")]


def test_counting_numbers_make_no_link():
    numbers = list(range(1, 31))
    orders = {"id": numbers, "quantity": numbers[::-1], "store_id": numbers[::-1]}
    assert links(database(customers={"id": numbers}, orders=orders)) == {}


def test_a_name_needs_values_that_agree():
    assert links(database(customers={"id": [1, 2]}, orders={"customer_id": ["a", "b"]})) == {}


@pytest.mark.parametrize("keys", [["ann", "bob"], list(range(1000, 9000, 700))])
def test_telling_values_make_a_link_unless_two_tables_have_them(keys):
    tables = {"people": {"id": keys}, "pets": {"owner": keys * 2}}
    assert links(database(**tables)) == {"pets.owner -> people": "values"}
    assert links(database(**tables, vets={"id": keys})) == {}


def test_self_references_and_link_tables():
    staff = {"id": [1, 2, 3], "manager_id": [None, 1, 1], "staff_id": [1, 2, 3]}
    found = links(database(staff=staff, teams={"id": [1, 2]}, members={"staff_id": [1, 1, 9], "team_id": [1, 2, 2]}))
    assert list(found) == ["staff.manager_id -> staff", "members.staff_id -> staff", "members.team_id -> teams"]


def test_part_of_a_table_has_the_links_of_the_whole():
    knowledge = database(people={"id": ["a", "b", "c"]}, pets={"owner": ["b", "c"]})
    people, pets = knowledge.catalog.tables
    part = people.take(np.array([0, 1])).take(np.array([0]))
    [link] = knowledge.view(catalog=Catalog((part, pets))).links
    assert (link.table, link.parent) == (pets, part)


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "people.csv").write_text("id,name\n1,ann\n2,bob\n")
    (tmp_path / "products.csv").write_text("sku,price\nP1,4\nP2,4\n")
    (tmp_path / "sales.csv").write_text("buyer,person_id,sku\n1,2,P1\n3,2,P2\n3,,P2\n")
    (tmp_path / "fix.dl").write_text(
        ":- key(products, sku). :- link(sales, buyer, people). :- unlink(sales, person_id)."
    )
    return tmp_path


@pytest.mark.parametrize("step", [1, -1])
def test_corrections_hold_in_any_order_of_loading(shop, step):
    knowledge = Knowledge()
    knowledge.load(*[shop, shop / "fix.dl"][::step])
    assert links(knowledge) == {"sales.buyer -> people": "directive", "sales.sku -> products": "name"}
    assert list(knowledge.query("products(P)")) == [("P1",), ("P2",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- link(sale, buyer, people).", "did you mean sales"),
        (":- unlink(sales, buyr).", "did you mean buyer"),
        (":- link(products, price, sales).", "sales has no key"),
        (":- link(sales, buyer).", "link takes a table, its column and"),
        (":- key(products, price).", "the key price repeats 4"),
    ],
)
def test_a_wrong_correction_changes_nothing(shop, text, message):
    knowledge = Knowledge()
    knowledge.load(shop)
    with pytest.raises((ProgramError, SourceError), match=message):
        knowledge.add_text(text)
    assert links(knowledge) == {"sales.person_id -> people": "name", "sales.sku -> products": "name"}


def test_check_counts_dangling_rows(shop):
    assert "sales.buyer -> people  directive  2" in review([shop, shop / "fix.dl"], TableOptions()).tables[-1]
