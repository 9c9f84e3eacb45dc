"""A table with repeated rows, and aggregates over it that every engine and export must agree on."""

ROWS = [("ann", 30), ("ann", 30), ("ann", 5), ("bob", 30), ("bob", 6), ("bob", 6), ("bob", 6), ("cy", 2)]
PEOPLE = "person(ann). person(bob). person(dee). team(ann, 1). team(ann, 2). team(bob, 1). "
PROGRAMS = [PEOPLE, PEOPLE + "pay(ann, 30). pay(dee, 30). pay(W, 1) :- team(W, _)."]
"""The second adds to the table's own predicate."""
GOALS = [
    *(f"T = {each} {{ {terms} : pay(W, V) }}" for each in ("sum", "mean", "count") for terms in ("V", "V, W", "V, V")),
    *(f"person(W), T = {each} pay(W, V) }}" for each in ("sum { V :", "sum { V, V :", "count {", "max { V :")),
    "T = sum { V : pay(_, V) }",
    "T = sum { 2 : pay(_, _) }",
    "T = sum { V, W : pay(W, V), team(W, _) }",
    "T = sum { V : pay(W, V), team(W, _) }",
    "T = sum { D : pay(W, V), D = V * 2, not team(W, 2) }",
    "T = count { pay(_, _) }",
    "T = count { pay(ann, 30) }",
    "T = count { pay(W, V), pay(_, V) }",
    "T = count { team(_, _) }",
    "pay(_, L), T = sum { V : pay(_, V), V < L }",
    "pay(W, L), T = sum { L : pay(W, _) }",
    "person(W), T = count { pay(W, _) }, 3 < count { pay(_, _) }",
]


def save(folder):
    (path := folder / "pay.csv").write_text("who,amount\n" + "".join(f"{who},{amount}\n" for who, amount in ROWS))
    return path
