"""Small databases in the manner of well-known ones, each with the links that its makers meant."""

from datetime import date, timedelta
from random import Random

import pandas as pd


class Maker:
    def __init__(self, seed):
        self.random = Random(seed)

    def some(self, values, size):
        return self.random.choices(list(values), k=size)

    def each(self, values):
        return self.random.sample(list(values), len(values))

    def hashes(self, size):
        return [f"{self.random.getrandbits(64):016x}" for _ in range(size)]

    def words(self, size):
        return ["".join(self.some("aeioubdklmnrst", 8)).title() for _ in range(size)]

    def days(self, size, form="%Y-%m-%d"):
        return [(date(1993, 1, 1) + timedelta(each)).strftime(form) for each in self.some(range(2000), size)]


def write(folder, tables, suffix=".csv", sep=","):
    folder.mkdir(exist_ok=True)
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}{suffix}", index=False, sep=sep)
    return folder


def ids(size):
    return list(range(1, size + 1))


def bank(m):
    accounts, districts = sorted(m.each(ids(150))[:60]), ids(20)
    tables = {
        "district": {"A1": districts, "A2": m.words(20), "A4": m.each(range(100, 9000))[:20], "A5": m.each(districts)},
        "account": {"account_id": accounts, "district_id": m.some(districts, 60), "date": m.days(60, "%y%m%d")},
        "client": {
            "client_id": ids(70),
            "birth_number": m.some(range(705101, 705128), 70),
            "district_id": m.some(districts, 70),
        },
        "disp": {"disp_id": ids(70), "client_id": ids(70), "account_id": m.some(accounts, 70)},
        "card": {"card_id": ids(25), "disp_id": m.each(ids(70))[:25], "issued": m.days(25, "%y%m%d 00:00:00")},
        "loan": {
            "loan_id": ids(30),
            "account_id": accounts[:30],
            "date": m.days(30, "%y%m%d"),
            "status": m.some("AB", 30),
        },
        "trans": {
            "trans_id": ids(300),
            "account_id": m.some(accounts, 300),
            "date": m.days(300, "%y%m%d"),
            "amount": m.some(range(100000, 999999), 300),
        },
    }
    return (
        tables,
        """account.district_id>district client.district_id>district disp.client_id>client
        disp.account_id>account card.disp_id>disp loan.account_id>account trans.account_id>account""",
    )


def marketplace(m):
    orders, customers, products, sellers, kinds = m.hashes(60), m.hashes(60), m.hashes(30), m.hashes(8), m.words(6)
    zips = range(1000, 99000, 997)
    tables = {
        "shop_customers_dataset": {
            "customer_id": customers,
            "customer_unique_id": m.hashes(60),
            "zip_code": m.some(zips, 60),
        },
        "shop_orders_dataset": {
            "order_id": orders,
            "customer_id": m.each(customers),
            "status": m.some(["sent", "lost"], 60),
        },
        "shop_order_items_dataset": {
            "order_id": orders * 2,
            "order_item_id": [1] * 60 + [2] * 60,
            "product_id": m.some(products, 120),
            "seller_id": m.some(sellers, 120),
        },
        "shop_order_reviews_dataset": {
            "review_id": m.hashes(60),
            "order_id": m.each(orders),
            "score": m.some(ids(5), 60),
        },
        "shop_order_payments_dataset": {"order_id": m.each(orders), "value": m.some(ids(90), 60)},
        "shop_products_dataset": {
            "product_id": products,
            "category_name": m.some(kinds, 30),
            "photos": m.some(ids(5), 30),
        },
        "shop_sellers_dataset": {"seller_id": sellers, "zip_code": m.each(zips)[:8]},
        "category_name_translation": {"category_name": kinds, "english": m.words(6)},
    }
    links = """@orders#.customer_id>@customers# @order_items#.order_id>@orders# @order_items#.product_id>@products#
        @order_items#.seller_id>@sellers# @order_reviews#.order_id>@orders# @order_payments#.order_id>@orders#
        @products#.category_name>category_name_translation"""
    return tables, links.replace("@", "shop_").replace("#", "_dataset")


def traders(m):
    customers, cities, titles = [each[:5].upper() for each in m.words(30)], m.words(9), m.words(4)
    orders = list(range(10248, 10308))
    tables = {
        "Customers": {
            "CustomerID": customers,
            "CompanyName": m.words(30),
            "City": m.some(cities, 30),
            "Title": m.some(titles, 30),
        },
        "Employees": {"EmployeeID": ids(4), "Title": titles, "City": cities[:4], "ReportsTo": [None, 1, 1, 2]},
        "Suppliers": {"SupplierID": ids(9), "CompanyName": m.words(9), "City": cities},
        "Products": {"ProductID": ids(20), "SupplierID": m.some(ids(9), 20), "UnitsInStock": m.each(ids(20))},
        "Shippers": {"ShipperID": ids(3), "CompanyName": m.words(3)},
        "Orders": {
            "OrderID": orders,
            "CustomerID": m.some(customers, 60),
            "EmployeeID": m.some(ids(4), 60),
            "ShipVia": m.some(ids(3), 60),
            "ShipCity": m.some(cities, 60),
        },
        "Order Details": {
            "OrderID": orders * 2,
            "ProductID": m.some(ids(10), 60) + m.some(range(11, 21), 60),
            "Quantity": m.some(ids(20), 120),
        },
    }
    return (
        tables,
        """employees.reports_to>employees products.supplier_id>suppliers orders.customer_id>customers
        orders.employee_id>employees order_details.order_id>orders order_details.product_id>products""",
    )


def rentals(m):
    titles = m.words(30)
    tables = {
        "language": {"language_id": ids(4), "name": m.words(4), "last_update": m.days(4)},
        "film": {
            "film_id": ids(30),
            "title": titles,
            "release_year": m.some(range(1990, 2006), 30),
            "language_id": m.some(ids(4), 30),
            "original_language_id": m.some(ids(4), 30),
        },
        "film_text": {"film_id": ids(30), "title": titles, "description": m.words(30)},
        "actor": {"actor_id": ids(20), "first_name": m.words(20), "last_update": m.days(20)},
        "film_actor": {"actor_id": ids(20) * 2, "film_id": m.some(ids(15), 20) + m.some(range(16, 31), 20)},
        "staff": {"staff_id": ids(2), "store_id": ids(2), "first_name": m.words(2)},
        "store": {"store_id": ids(2), "manager_staff_id": [2, 1]},
        "inventory": {"inventory_id": ids(50), "film_id": m.some(ids(30), 50), "store_id": m.some(ids(2), 50)},
    }
    return (
        tables,
        """film.language_id>language film.original_language_id>language film_text.film_id>film
        film_actor.actor_id>actor film_actor.film_id>film staff.store_id>store store.manager_staff_id>staff
        inventory.film_id>film inventory.store_id>store""",
    )


def wholesale(m):
    supplied = [(part, supplier) for part in ids(15) for supplier in m.each(ids(6))[:2]]
    parts, suppliers = zip(*m.some(supplied, 150), strict=True)
    tables = {
        "part": {"p_partkey": ids(15), "p_size": m.each(ids(15))},
        "supplier": {"s_suppkey": ids(6), "s_name": m.words(6)},
        "partsupp": {
            "ps_partkey": [a for a, _ in supplied],
            "ps_suppkey": [b for _, b in supplied],
            "ps_qty": m.each(ids(30)),
        },
        "customer": {"c_custkey": ids(12), "c_name": m.words(12)},
        "orders": {"o_orderkey": ids(40), "o_custkey": m.some(ids(12), 40)},
        "lineitem": {"l_orderkey": m.some(ids(40), 150), "l_partkey": parts, "l_suppkey": suppliers},
    }
    return (
        tables,
        """partsupp.ps_partkey>part partsupp.ps_suppkey>supplier orders.o_custkey>customer
        lineitem.l_orderkey>orders lineitem.l_partkey>part lineitem.l_suppkey>supplier""",
    )


def airline(m):
    ports, planes = [369, *(each[:3].upper() + str(n) for n, each in enumerate(m.words(24)))], m.hashes(50)
    hours = [f"2013-01-0{day}T{hour}:00:00Z" for day in (1, 2) for hour in range(10, 20)]
    observed = [(port, hour) for port in ports[1:4] for hour in hours]
    origins, times = zip(*m.some(observed, 300), strict=True)
    tables = {
        "airlines": {"carrier": ["9E", "AA", "UA"], "name": m.words(3)},
        "airports": {"faa": ports, "name": m.words(25), "alt": m.each(ids(25))},
        "planes": {"tailnum": planes[:41], "year": m.each(range(1973, 2014))},
        "weather": {
            "origin": [a for a, _ in observed],
            "year": [2013] * 60,
            "temp": m.some(ids(30), 60),
            "time_hour": [b for _, b in observed],
        },
        "flights": {
            "year": [2013] * 300,
            "carrier": m.some(["9E", "AA", "UA"], 300),
            "tailnum": planes * 6,
            "origin": origins,
            "dest": m.some(ports, 300),
            "time_hour": times,
        },
    }
    return (
        tables,
        """flights.carrier>airlines flights.tailnum>planes flights.origin>airports flights.dest>airports
        flights.(origin,time_hour)>weather weather.origin>airports""",
    )


def chain(m):
    days = [f"2020-03-{day:02}" for day in ids(12)]
    weeks = [(store, day) for store in ids(5) for day in days]
    stores, dates = zip(*weeks * 3, strict=True)
    tables = {
        "stores": {"Store": ids(5), "Size": m.each(range(900, 9000))[:5]},
        "calendar": {"Date": days, "Holiday": m.some("yn", 12)},
        "features": {"Store": stores[:60], "Date": dates[:60], "Fuel": m.some(ids(9), 60)},
        "sales": {"Store": stores, "Dept": sorted(ids(3) * 60), "Date": dates, "Sold": m.some(ids(50), 180)},
        "lines": {"receipt": sorted(ids(20) * 3), "line": ids(3) * 20, "price": m.some(ids(9), 60)},
        "refunds": {"receipt": ids(15), "line": m.some(ids(3), 15), "reason": m.some("ab", 15)},
    }
    return (
        tables,
        """features.store>stores features.date>calendar sales.store>stores sales.date>calendar
        sales.(store,date)>features refunds.(receipt,line)>lines""",
    )


def strangers(m):
    names, years = m.words(40), range(1980, 2020)
    tables = {
        "cats": {"name": names[:30], "age": m.some(ids(15), 30), "year": m.some(years, 30)},
        "dogs": {"name": names[:28], "rank": m.some(ids(20), 28), "grade": m.some("ABC", 28)},
        "inflation": {"year": years, "rate": m.some(ids(9), 40)},
        "charts": {"rank": ids(20), "song": m.words(20)},
        "fees": {"band": list("ABCD"), "fee": [5, 6, 7, 8]},
        "lockers": {"number": ids(40), "floor": m.some(ids(3), 40)},
        "shirts": {"number": m.some(ids(40), 90), "size": m.some(ids(4), 90)},
        "train": {"case_id": ids(30), "x": m.some(ids(9), 30), "z": m.words(30), "y": m.some("ab", 30)},
        "again": {"case_id": ids(25), "x": m.some(ids(9), 25), "z": m.words(25)},
    }
    return tables, ""


DATABASES = [bank, marketplace, traders, rentals, wholesale, airline, chain, strangers]
