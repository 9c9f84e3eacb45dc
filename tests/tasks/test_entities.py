import pandas as pd

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.entities import entities
from rulelearn.tasks.types import Place, Types


def test_the_keys_of_two_tables_and_plain_numbers_stay_apart():
    numbers = list(range(1, 13))
    orders = pd.DataFrame({"id": numbers, "customer_id": [*numbers[:10], 1, 1], "quantity": numbers})
    knowledge = Knowledge()
    knowledge.load({"customers": pd.DataFrame({"id": numbers[:10], "age": numbers[2:]}), "orders": orders})
    knowledge.add_text("small(O) :- few(O).  few(O) :- orders_quantity(O, Q), Q <= 10.")
    knowledge.add_text(" ".join(f"loyal({each})." for each in range(1, 11)))
    relations = {each: knowledge.relation(each) for each in knowledge.predicates()}
    types = Types(relations, knowledge.dictionary, entities=entities(knowledge, relations))

    def name(predicate, arity, position):
        return types.name(Place(Predicate(predicate, arity), position))

    customer, order = name("customers", 1, 0), name("orders", 1, 0)
    assert len({customer, order, name("orders_quantity", 2, 1)}) == 3
    assert name("orders_customer_id", 2, 1) == name("orders", 3, 1) == name("loyal", 1, 0) == customer
    assert name("orders_customer_id", 2, 0) == name("small", 1, 0) == order
    assert name("customers_age", 2, 1) not in (customer, order)
