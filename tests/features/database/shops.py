"""Generated shops, with what could be true of each customer worked out in plain Python."""

import csv
import datetime
import random
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace as Row

TODAY = datetime.date(2025, 12, 31)


def day(age: int) -> str:
    return str(TODAY - datetime.timedelta(age))


def write_shop(folder: Path, size: int, label: Callable[[Row], object], seed: int = 0, noise: float = 0) -> dict:
    """Writes six tables with gaps and dangling references, and gives each customer's label without noise."""
    draw, tables = random.Random(seed), {}

    def add(table: str, **cells: object) -> Row:
        rows = tables.setdefault(table, [])
        rows.append({"id": len(rows) + 1, **cells})
        return Row(**rows[-1])

    def maybe(value: object) -> object:
        return value if draw.random() > 0.05 else None

    products = [
        add("products", brand=draw.choice(["acme", "bolt", "o'hara", "dyn"]), weight=draw.randint(1, 40))
        for _ in range(40)
    ]
    truth = {}
    for number in range(1, size + 1):
        customer = Row(plan=draw.choice(["basic", "plus", "gold"]), orders=[], tickets=[], cutoff=draw.randint(0, 200))
        for _ in range(draw.randint(0, 7)):
            age, total = draw.randint(0, 365), round(draw.uniform(5, 400), 2)
            kind = draw.choice(["toys", "books", "food", "garden"])
            order = add("orders", customer_id=number, placed=day(age), category=kind, total=maybe(total))
            order.age, order.products = age, draw.sample(products, draw.randint(1, 2))
            for product in order.products:
                add("items", order_id=order.id, product_id=product.id)
            reasons = draw.sample(["late", "faulty", "unwanted"], draw.choice([0, 0, 0, 1, 1, 2]))
            order.returns = [add("returns", order_id=order.id, reason=each) for each in reasons]
            customer.orders.append(order)
        for _ in range(draw.randint(0, 5)):
            customer.tickets.append(add("tickets", customer_id=number, channel=draw.choice(["mail", "phone"])))
        truth[number] = label(customer)
        seen = truth[number] if draw.random() >= noise else not truth[number]
        seen = ("no", "yes")[seen] if isinstance(seen, bool) else seen
        add("customers", plan=customer.plan, fee=draw.randint(10, 60), cutoff=maybe(day(customer.cutoff)), label=seen)
    add("items", order_id=1, product_id=999)
    add("orders", customer_id=size + 9, placed=None, category=None, total=1)
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return truth


def spend(orders: list[Row]) -> float:
    return sum(each.total or 0 for each in orders)


def of_kind(customer: Row, kind: str) -> list[Row]:
    return [each for each in customer.orders if each.category == kind]


PLANTED: dict[str, Callable[[Row], bool]] = {
    "two filters on two tables": lambda c: any(r.reason == "late" for o in of_kind(c, "toys") for r in o.returns),
    "has no": lambda c: c.plan == "gold" and not of_kind(c, "food"),
    "filtered count": lambda c: c.plan == "basic" and sum(each.channel == "phone" for each in c.tickets) >= 2,
    "filtered sum": lambda c: spend(of_kind(c, "books")) > 450,
    "sum over returned orders": lambda c: spend([each for each in c.orders if each.returns]) > 600,
    "bound": lambda c: any((o.total or 0) > 250 and o.returns for o in of_kind(c, "garden")),
    "recency": lambda c: c.plan != "gold" and not any(each.age <= 120 for each in c.orders),
    "count in a window": lambda c: sum(each.age <= 90 for each in c.orders) >= 3,
    "through a link table": lambda c: any(p.brand == "acme" for o in of_kind(c, "toys") for p in o.products),
    "never returned": lambda c: any(not each.returns for each in of_kind(c, "food")),
    "mean": lambda c: c.plan != "plus" and spend(c.orders) > 260 * sum(bool(each.total) for each in c.orders),
    "two helpers at once": lambda c: (
        len(c.tickets) >= 3 and not any(r.reason == "late" for o in c.orders for r in o.returns)
    ),
    "count two deep": lambda c: sum(r.reason == "faulty" for o in c.orders for r in o.returns) >= 2 or not c.orders,
    "three reasons": lambda c: (
        any(r.reason == "faulty" and (o.total or 0) > 300 for o in c.orders for r in o.returns)
        or (c.plan == "plus" and not c.tickets)
        or len(of_kind(c, "books")) >= 3
    ),
}
