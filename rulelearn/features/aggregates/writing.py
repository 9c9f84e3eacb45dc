"""A feature as the body of a rule.

The steps up to a shared parent stand outside the braces, and inside them the moment only bounds one day. So every
aggregate is a window, which the engine and SQL answer for all rows at once.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulelearn.features.aggregates.feature import Feature, Field, Filter
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, Operation, Term, Variable, variables
from rulelearn.tasks.attributes import ANY, Numeric

RESULT = Variable("N of the aggregate")


def bindings(feature: Feature, filters: Sequence[Filter], field: Field | None) -> list[Literal]:
    """The literals that lead from the example or its parent, through the filters, to the field's number."""
    chain = feature.chain
    return [each for at in range(chain.shared, len(chain.places)) for each in _step(feature, at, filters, field)]


def aggregate_body(feature: Feature) -> list[Literal]:
    """It binds RESULT."""
    return _Body(feature).literals


def _step(feature: Feature, at: int, filters: Sequence[Filter], field: Field | None) -> Iterator[Literal]:
    place = feature.chain.places[at]
    tests = [literal for each in _pinned(filters) if each.field.place == at for literal in each.literals]
    literals = list(dict.fromkeys([*place.literals, *tests, *(field.literals if field and field.place == at else ())]))
    atoms = [each for each in literals if isinstance(each, Atom)]
    if len(atoms) == 1:
        literals[1:1] = place.existence
    return (each for each in literals if not any(_is_implied(each, by) for by in atoms))


def _pinned(filters: Sequence[Filter]) -> Iterator[Filter]:
    """Two bounds that leave one whole number of a column become the test for it."""
    for field, group in groupby(filters, lambda each: each.field):
        own, attribute = list(group), field.attribute
        is_interval = [each.operator for each in own] == [">", "<="] and field.number == field.cell
        if is_interval and isinstance(attribute, Numeric) and not field.extreme:
            only = attribute.scale.only_between(own[0].value, own[1].value)
            own = own if only is None else [Filter(field, "=", only)]
        yield from own


def _is_implied(literal: Literal, by: Atom) -> bool:
    """As `atom(M, A, _)` is by `atom(M, A, carbon)`."""
    if not isinstance(literal, Atom) or literal == by or literal.predicate != by.predicate:
        return False
    return all(term in (ANY, other) for term, other in zip(literal.terms, by.terms, strict=True))


class _Body:
    def __init__(self, feature: Feature) -> None:
        self._feature, chain = feature, feature.chain
        steps = (each for at in range(chain.shared) for each in _step(feature, at, (), None))
        self.literals: list[Literal] = list(dict.fromkeys([*chain.domain, *steps]))
        self._outer = {ANY, *chain.head, *variables(*self.literals)}
        if feature.is_change:
            later, earlier = Variable("Later value"), Variable("Earlier value")
            self._value(later, [since := self._since(1)])
            self._value(earlier, [self._since(2), Comparison(since.left, "<", since.right)])
            self.literals.append(Comparison(RESULT, "=", Operation("-", (later, earlier))))
        else:
            self._value(RESULT, [self._since(1)] if feature.window else [])

    def _since(self, windows: int) -> Comparison:
        """That a binding lies within so many windows of the moment."""
        window, clock = self._feature.window, self._feature.chain.clock
        assert window and clock
        if window.unit == "days":
            return Comparison(clock.day, ">=", Operation("-", (clock.now, windows * window.size)))
        since = Variable(f"Since {windows}")
        self._add(since, "latest", [clock.day], bindings(self._feature, (), None), int(windows * window.size))
        return Comparison(clock.day, ">=", since)

    def _value(self, result: Variable, bounds: Sequence[Literal]) -> None:
        feature = self._feature
        (function, place, field, per), filters = feature.aggregation, feature.filters

        def aggregate(into: Variable, function: str, field: Field | None, filters: Sequence[Filter]) -> None:
            thing = [] if function in ("min", "max") else [feature.chain.places[place].variable]
            terms = [field.number, *thing] if field else thing
            self._add(into, function, terms, [*bindings(feature, filters, field), *bounds])

        if function in ("share", "ratio"):
            part, whole = Variable("Part of it"), Variable("Whole of it")
            aggregate(part, "sum" if field else "count", field, filters)
            aggregate(whole, "sum" if per else "count", per, filters if per else ())
            self.literals += [Comparison(whole, ">", 0), Comparison(result, "=", Operation("/", (part, whole)))]
        elif function == "since":
            clock = feature.chain.clock
            assert clock
            self._add(last := Variable("Last day"), "max", [clock.day], bindings(feature, filters, None))
            self.literals.append(Comparison(result, "=", Operation("-", (clock.now, last))))
        else:
            aggregate(result, function, field, filters)

    def _add(
        self, result: Variable, function: str, terms: Sequence[Variable], body: Sequence[Literal], rank: int = 0
    ) -> None:
        """Each aggregate has variables of its own."""
        own = (each for each in variables(*body) if each not in self._outer)
        names: dict[str, Term] = {each.name: Variable(f"{each.name} of {result.name}") for each in own}
        aggregate = Aggregate(result, "=", function, tuple(terms), tuple(body), rank=rank)
        self.literals.append(substituted(aggregate, names))
        self._outer.add(result)
