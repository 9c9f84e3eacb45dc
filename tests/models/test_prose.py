"""Rules over linked tables in plain words, which follow every edit or are not given."""

import random

import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_program
from rulelearn.models.prose.sentences import Prose
from tests.features.database.shops import write_shop
from tests.tasks.tables import csv_text, knowledge_of

OUTER = "orders_placed(R, Date), Now = days(Date), orders_shop_id(R, Shop)"
PAST = "orders_shop_id(O, Shop), orders_placed(O, D), Day = days(D), Day < Now"
TOTALS = f"T, O : {PAST}, orders_total(O, T)"
LAST_5 = f"{OUTER}, Since = latest(5) {{ Day : {PAST} }}"
MEAN_OF_5 = f"h(R, N) :- {LAST_5}, N = mean {{ {TOTALS}, Day >= Since }}."
DEFINITIONS = {
    "h(R) :- orders_shop_id(O, R), orders_category(O, electronics), returns_order_id(_, O).": (
        "it has an order in electronics that has a return"
    ),
    "h(R) :- orders_shop_id(O, R), orders_total(O, T), T > 5, T <= 9, not returns_order_id(_, O).": (
        "it has an order with total above 5 and at most 9 that has no return"
    ),
    "h(R, S) :- orders_shop_id(R, Shop), shops_size(Shop, S).": "the shop's size",
    "h(R) :- orders_shop_id(R, Shop), shops(Shop), not shops_size(Shop, _).": "the shop's size is missing",
    "h(R, W) :- orders_placed(R, D), W = hour(D).": "the hour of placed",
    MEAN_OF_5: "the mean total of the shop's last 5 orders",
    MEAN_OF_5.replace("latest(5)", "latest(3)").replace("mean", "max"): "the highest total of the shop's last 3 orders",
    MEAN_OF_5.replace(
        "Since }", "Since, T > 2 }"
    ): "the mean total of orders with total above 2 among the shop's last 5",
    f"h(R, N) :- {OUTER}, N = count {{ O : {PAST}, Day >= Now - 30 }}.": (
        "the number of the shop's orders of the last 30 days"
    ),
    f"h(R, N) :- {OUTER}, N = count {{ O : {PAST.replace('<', '<=')} }}.": "the number of the shop's orders so far",
    f"h(R, N) :- {OUTER}, N = count {{ O : orders_shop_id(O, Shop) }}.": "the number of the shop's orders",
    f"h(R, N) :- {OUTER}, L = max {{ Day : {PAST} }}, N = Now - L.": (
        "the days since the last of the shop's earlier orders"
    ),
    f"""h(R, N) :- {OUTER}, A = count {{ O : {PAST}, orders_category(O, toys) }}, B = count {{ O : {PAST} }},
        B > 0, N = A / B.""": "the share of the shop's earlier orders in toys",
    f"""h(R, N) :- {OUTER}, A = mean {{ {TOTALS}, Day >= Now - 7 }},
        B = mean {{ {TOTALS}, Day >= Now - 14, Day < Now - 7 }}, N = A - B.""": (
        "the mean total of the shop's orders of the last 7 days, less that of the 7 days before"
    ),
    f"h(R, N) :- {OUTER}, orders_total(R, Own), Own > 3, N = count {{ O : {PAST} }}.": (
        "the number of the shop's earlier orders, if total is above 3"
    ),
}
BEYOND_WORDS = [
    MEAN_OF_5.replace("Day < Now }", "Day < Now, orders_category(O, toys) }", 1),
    MEAN_OF_5.replace(", Day < Now }", " }", 1),
    MEAN_OF_5.replace("Day < Now, orders_total", "orders_total"),
    f"h(R, N) :- {OUTER}, N = count {{ O : {PAST.replace('Now', 'Now + 9')} }}.",
    f"h(R, N) :- {OUTER}, N = count {{ O : {PAST.replace('<', '>')} }}.",
    f"h(R, N) :- {OUTER}, N = count {{ C : {PAST}, orders_category(O, C) }}.",
    "h(R, N) :- orders(R), N = count { S : shops(S) }.",
]


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    rows, draw = range(20), random.Random(0)
    orders = csv_text(
        id=rows,
        shop_id=[each % 3 for each in rows],
        placed=[f"2024-05-{each + 1:02}" for each in rows],
        total=[draw.randint(1, 50) for _ in rows],
        category=draw.choices(["toys", "electronics"], k=20),
    )
    shops, returns = csv_text(id=range(3), size=[5, 7, 9]), csv_text(id=range(3), order_id=[1, 4, 6])
    return Prose(knowledge_of(tmp_path_factory.mktemp("shops"), orders=orders, shops=shops, returns=returns))


@pytest.mark.parametrize(("rule", "words"), DEFINITIONS.items(), ids=DEFINITIONS.values())
def test_a_helper_is_said_as_a_person_would(prose, rule, words):
    assert prose.definition(parse_program(rule)[0]) == words


@pytest.mark.parametrize("rule", BEYOND_WORDS, ids=range(len(BEYOND_WORDS)))
def test_no_words_are_better_than_untrue_ones(prose, rule):
    assert prose.definition(parse_program(rule)[0]) is None


def test_a_learned_helper_has_a_short_name_under_its_comment(tmp_path):
    write_shop(tmp_path, 300, lambda customer: any(each.channel == "phone" for each in customer.tickets))
    text = str(rl.learn(rl.load(tmp_path), target="customers.label", use=["tickets"]))
    assert "% It has a ticket with channel phone.\nhas_phone_ticket(R) :-" in text
