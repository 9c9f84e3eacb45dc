"""Seeded random linked tables with empty cells and awkward names, and random programs over them."""

import csv
import json
import random
from collections import defaultdict
from typing import NamedTuple

WHOLE = [-7, -2, -1, 0, 1, 2, 3, 8, 100_000]
REAL = [-2.5, -0.25, 0, 0.5, 2, 7.75]
TEXT = ["a", "B", "b", "it's", 'say "no"', "50%", "back\\", "é", "x'); --", "Z z"]
DATES = ["1969-12-31", "2024-02-29", "2024-03-01", "2025-06-30"]
KEYS = list(range(1, 9))


class Table(NamedTuple):
    name: str
    columns: dict[str, str]
    """The SQL type of each."""
    rows: list[tuple]


class RandomDatabase:
    """Customers, who may have a boss; a table named `order`; and `tags`, which has no key and repeats rows."""

    def __init__(self, seed, size=8):
        self.chance = random.Random(seed)
        keys = list(range(1, size + 1))
        whole, real, text, date = ("INTEGER", WHOLE), ("DOUBLE PRECISION", REAL), ("TEXT", TEXT), ("TEXT", DATES)
        link = ("INTEGER", [*keys, size + 1])
        customers = {"select": whole, "Unit Price": real, "group": text, "since": date, "boss": link}
        self.tables = [
            self.table("customers", customers, keys),
            self.table("order", {"customer_id": link, "amount": whole, 'it\'s "from"': text}, range(1, 2 * size)),
            self.table("tags", {"customer_id": link, "label": text}, range(size), is_keyed=False),
        ]

    def table(self, name, columns, keys, is_keyed=True):
        """The first row is full, so that each column has a type."""
        pick, rows = self.chance.choice, []
        for key in keys:
            cells = (None if rows and self.chance.random() < 0.2 else pick(pool) for _, pool in columns.values())
            rows.append((key, *cells) if is_keyed else tuple(cells))
        types = {column: kind for column, (kind, _) in columns.items()}
        if is_keyed:
            return Table(name, {"id": "INTEGER"} | types, rows)
        return Table(name, types, [row for row in [*rows, rows[0]] if row != (None,) * len(row)])

    def save(self, folder):
        folder.mkdir(exist_ok=True)
        for table in self.tables:
            with (folder / f"{table.name}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([list(table.columns), *table.rows])
        return folder


class RandomRules:
    """A safe, stratified program over a RandomDatabase. Each argument has one kind, and recursion is linear."""

    CONSTANTS = {"key": KEYS, "number": [*WHOLE[:-1], *REAL], "text": TEXT, "date": DATES}  # noqa: RUF012

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.kinds = {
            "customers": ["key"],
            "customers_select": ["key", "number"],
            "customers_unit_price": ["key", "number"],
            "customers_group": ["key", "text"],
            "customers_since": ["key", "date"],
            "customers_boss": ["key", "key"],
            "order_customer_id": ["key", "key"],
            "order_amount": ["key", "number"],
            "order_it_s_from": ["key", "text"],
        }
        self.lines, self.goals = [], []
        for name in ("p", "where", "q", "r"):
            kinds = self.chance.choice([self.plain, self.plain, self.ordered, self.recursive])(name)
            self.kinds[name] = kinds
            free = [f"V{place}" for place in range(len(kinds))]
            self.goals += [_written(name, free), _written(name, [self.constant(kinds[0]), *free[1:]])]
        self.text = "\n".join(self.lines)

    def plain(self, name):
        kinds = self.chance.choices(["key", "number", "number", "text"], k=self.chance.randint(1, 3))
        self.lines += [self.rule(name, kinds) for _ in range(self.chance.randint(1, 2))]
        if self.chance.random() < 0.2:
            self.lines.append(_written(name, map(self.constant, kinds)) + ".")
        return kinds

    def ordered(self, name):
        kinds = ["key", self.chance.choice(["number", "text"])]
        self.lines += [f":- ordered({name}/2).", self.rule(name, kinds), self.rule(name, kinds)]
        self.lines.append(f"{name}(R, {self.constant(kinds[1])}) :- customers(R).")
        return kinds

    def recursive(self, name):
        step = self.chance.choice([each for each, kinds in self.kinds.items() if kinds == ["key", "key"]])
        body = self.chance.choice([f"{name}(X, Z), {step}(Z, Y)", f"{step}(X, Z), {name}(Z, Y)"])
        test = self.chance.choice(["", ", X != Y", ", not customers_group(Z, _)"])
        self.lines += [self.rule(name, ["key", "key"]), f"{name}(X, Y) :- {body}{test}."]
        return ["key", "key"]

    def rule(self, name, kinds):
        bound = defaultdict(list)
        body = [self.atom(bound, "X") for _ in range(self.chance.randint(1, 3))]
        extras = [self.arithmetic, self.aggregate, self.comparison, self.negation]
        body += [extra(bound) for extra in extras if self.chance.random() < 0.35]
        self.chance.shuffle(body)
        head = [bound[kind][-1 - place % len(bound[kind])] if bound[kind] else self.constant(kind)
                for place, kind in enumerate(kinds)]  # fmt: skip
        return f"{_written(name, head)} :- {', '.join(body)}."

    def atom(self, bound, letter):
        """`bound` holds the variables of each kind, and gains the new ones."""
        name, terms = self.chance.choice(list(self.kinds)), []
        for place, kind in enumerate(self.kinds[name]):
            draw = self.chance.random()
            if draw < 0.1:
                terms.append("_" if draw < 0.06 else self.constant(kind))
            elif bound[kind] and draw < (0.25 if place else 0.85):
                terms.append(self.chance.choice(bound[kind]))
            else:
                terms.append(f"{letter}{sum(map(len, bound.values()))}")
                bound[kind].append(terms[-1])
        return _written(name, terms)

    def negation(self, bound):
        name = self.chance.choice(list(self.kinds))
        first, *others = self.kinds[name]
        rest = [self.chance.choice(["_", self.term(bound, kind)]) for kind in others]
        return "not " + _written(name, [self.term(bound, first), *rest])

    def comparison(self, bound):
        kind = self.chance.choice([kind for kind, names in bound.items() if names] or ["number"])
        left = self.term(bound, kind)
        right = self.chance.choice([self.constant(kind), *(each for each in bound[kind] if each != left)])
        return f"{left} {self.chance.choice(['<', '<=', '!=', '=', '>', '>='])} {right}"

    def arithmetic(self, bound):
        """Results are exact in binary, so no rounding can change a later comparison."""
        pick = self.chance.choice
        left, right = self.term(bound, "number"), pick([self.term(bound, "number"), self.constant("number")])
        date = self.term(bound, "date")
        choices = [f"{left} {operator} {right}" for operator in ("+", "-", "//", "div", "mod")]
        choices += [f"{left} / {pick([0, 2, -4])}", f"-({left}) * 3", f"abs({left})"]
        choices += [f"{pick(['min', 'max'])}({left}, {right})", f'days({date}) - days("2024-01-01")']
        bound["number"].append("M")
        return f"M = {pick(choices)}"

    def aggregate(self, bound):
        inner = defaultdict(list, {"key": [*bound["key"], "A"], "number": ["B"]})
        body = [f"order_amount(A, B), order_customer_id(A, {self.term(bound, 'key')})"]
        body += [extra(inner) for extra in (self.comparison, self.negation) if self.chance.random() < 0.3]
        function = self.chance.choice(["count", "sum", "min", "max", "mean"])
        braces = f"{function} {{ {self.chance.choice(['B', 'B, A'])} : {', '.join(body)} }}"
        if function == "mean" or self.chance.random() < 0.2:
            return f"{self.term(bound, 'number')} {self.chance.choice(['<', '>=', '!='])} {braces}"
        bound["number"].append("N")
        return f"N = {braces}"

    def term(self, bound, kind):
        return self.chance.choice(bound[kind]) if bound[kind] else self.constant(kind)

    def constant(self, kind):
        return json.dumps(self.chance.choice(self.CONSTANTS[kind]), ensure_ascii=False)


def _written(name, terms):
    return f"{name}({', '.join(terms)})"
