"""Every rule of a space, grown one literal at a time in plain Python, and every set of them. Nothing is pruned."""

import operator
from itertools import combinations, product

ORDERS = (operator.lt, operator.le, operator.gt, operator.ge)


def coverages(bias, facts, examples, variables, literals, negation):
    """The size of the smallest rule for each set of examples that some rule derives."""
    values = {value for rows in (*facts.values(), examples) for row in rows for value in row}
    smallest = {}

    def grow(slots, unbound, bindings, length):
        if length and not unbound:
            covered = frozenset(example for example, _ in bindings)
            smallest[covered] = min(smallest.get(covered, 99), length + 1)
        if length == literals or not bindings:
            return
        for test in comparisons(slots, values):
            grow(slots, unbound, [(example, row) for example, row in bindings if test(row)], length + 1)
        for mode in bias.body:
            rows = facts[mode.predicate.name]
            for terms in product(
                *(arguments(slot, slots, {row[at] for row in rows}) for at, slot in enumerate(mode.slots))
            ):
                used = {number for kind, number in terms if kind == "old"}
                new = [slot for slot, (kind, _) in zip(mode.slots, terms, strict=True) if kind == "new"]
                if not used or (all(slots[n].is_attribute for n in used) and not all(s.is_attribute for s in new)):
                    continue
                if len(slots) + len(new) <= variables:
                    joined = [(example, more) for example, row in bindings for more in matches(terms, row, rows)]
                    grow([*slots, *new], unbound - used, joined, length + 1)
                if negation:
                    grow(slots, unbound, [each for each in bindings if not matches(terms, each[1], rows)], length + 1)

    for terms, slots in heads(bias.head.slots, values):
        if len(slots) <= variables:
            bindings = [(example, row) for example in examples for row in matches(terms, (), [example])]
            grow(slots, set(range(len(slots))), bindings, 0)
    return smallest


def heads(head, values):
    if not head:
        yield (), []
        return
    for terms, slots in heads(head[:-1], values):
        for term in {("new", None), *arguments(head[-1], slots, values)}:
            yield (*terms, term), slots + [head[-1]] * (term[0] == "new")


def arguments(slot, slots, values):
    old = [("old", number) for number, each in enumerate(slots) if each.type == slot.type]
    return old + [("new", None)] * slot.takes_new_variable + [("constant", v) for v in values if slot.takes_constant]


def matches(terms, row, facts):
    found = []
    for fact in facts:
        longer = row
        for (kind, what), value in zip(terms, fact, strict=True):
            if kind == "new":
                longer += (value,)
            elif value != (longer[what] if kind == "old" else what):
                break
        else:
            found.append(longer)
    return found


def comparisons(slots, values):
    for at, slot in enumerate(slots):
        for value in values:
            tests = [operator.ne] * slot.takes_constant
            tests += [operator.le, operator.ge] * (slot.is_quantity and isinstance(value, int))
            for test in tests:
                yield lambda row, at=at, test=test, value=value: test(row[at], value)
        for other in range(at):
            if slots[other].type == slot.type:
                for test in (operator.ne, *ORDERS * (slot.is_quantity and slots[other].is_quantity)):
                    yield lambda row, at=at, test=test, other=other: test(row[at], row[other])


def programs(smallest, most_rules):
    """The size of each set of rules, and what it derives."""
    for count in range(most_rules + 1):
        for chosen in combinations(smallest, count):
            yield sum(map(smallest.get, chosen)), frozenset().union(*chosen)
