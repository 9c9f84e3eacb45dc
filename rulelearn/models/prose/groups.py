"""The rows that a scope ranges over, as a noun phrase: the driver's last 5 results with grid at most 3."""

from collections.abc import Callable
from typing import NamedTuple

from rulelearn.models.prose.nouns import label, noun, one_of, plural, possessive, with_article
from rulelearn.models.prose.periods import Limit, Period, limit_of, own_date, period_of
from rulelearn.models.prose.reading import Cell, NoWordsError, Scope, Test, Thing
from rulelearn.tasks.quantities import holds_dates


class Group(NamedTuple):
    owner: str
    """A possessive, unless the rows belong to those of another group."""
    noun: str
    plural: str
    period: Period | None
    traits: tuple[str, ...]
    within: "Group | None"
    as_of: str

    def __str__(self) -> str:
        """A window of rows is counted before any is tested."""
        traits = traits_in_words(self.traits, "have")
        if self.period and self.period.unit == "rows" and traits:
            window = self._replace(noun="one", plural="", traits=())
            return f"{self.plural} {traits} among {' '.join(str(window).split())}"
        rows = self.period.of(self.noun, self.plural) if self.period else self.plural
        if self.within:
            return _joined(rows, f"({traits})" if "that " in traits else traits, self.as_of, f"of {self.within}")
        return _joined(self.owner, rows, traits, self.as_of)

    @property
    def one(self) -> str:
        """Any of them, without an article."""
        rows = self.period.of(self.noun, self.noun) if self.period else self.noun
        return _joined(rows, traits_in_words(self.traits), self.as_of)


class Groups:
    """`trait` says a test of a thing's cells, or of those of the rows that it points to."""

    def __init__(self, scope: Scope, trait: Callable[[list[Test], Thing], list[str]], counted: Thing | None = None):
        self._scope, self._trait, self._own = scope, trait, scope.own_things
        self._path = counted.lineage if counted else []
        self._limits: dict[Thing, list[Limit]] = {}
        self.tests: dict[Thing | None, list[Test]] = {}
        """By the thing of which each is said. The rest are of no row that the scope ranges over."""
        for test in scope.tests:
            if limit := limit_of(scope, test):
                self._limits.setdefault(self._holder(limit.date.thing) or limit.date.thing, []).append(limit)
                continue
            holders = (self._holder(each.thing) for side in (test.left, test.right) for each in scope.cells(side))
            self.tests.setdefault(self._deepest([*filter(None, holders)]), []).append(test)

    def of(self, thing: Thing) -> Group:
        assert thing.above
        limits = self._limits.get(thing, [])
        period = period_of(limits) if limits else None
        for each in limits:
            self._check_window(each, thing)
        within = self.of(thing.above) if thing.above in self._own and thing in self._path else None
        above = {limit.moment for each in thing.lineage[:-1] for limit in self._limits.get(each, ())}
        if period and period.start is None and not period.end:  # all the past, which need be said only once
            limits = [each for each in limits if each.moment not in above]
            period = None if not limits or (not period.is_strict and "as of" in _as_of(limits)) else period
        traits = (*self._trait(self.tests.get(thing, []), thing), *(f"has {x}" for x in self.below(thing)))
        owner = "" if within or thing.above in self._own else possessive(thing.above)
        prefix = f"{noun(thing.above)} " if owner and thing.above.above else ""  # the driver's driver standings
        one, many = (each.removeprefix(prefix) for each in (one_of(thing), plural(thing)))
        return Group(owner, one, many, period, traits, within, _as_of(limits))

    def below(self, holder: Thing | None) -> list[str]:
        """What the thing has: the rows that point to it, or to a row that it points to."""
        return [self.having(each) for each in self.hanging_from(holder)]

    def hanging_from(self, holder: Thing | None) -> list[Thing]:
        named = (each for each in self._own if each not in self._path and (each.is_many or self._is_bare(each)))
        return [each for each in named if each.above and self._holder(each.above) is holder]

    def having(self, thing: Thing) -> str:
        assert thing.above
        holder = self._holder(thing.above)
        between = thing.lineage[len(holder.lineage) : -1] if holder else []
        phrase = with_article(self.of(thing).one if thing.is_many else noun(thing))
        return " that has ".join([*(with_article(noun(each)) for each in between), phrase])

    def _is_bare(self, thing: Thing) -> bool:
        """Whether nothing is asked of it but that it is there."""
        scope = self._scope
        cells = (each for each in (*scope.sources.values(), *(x.left for x in scope.tests)) if isinstance(each, Cell))
        return all(each.thing is not thing for each in cells) and all(each.above is not thing for each in self._own)

    def _holder(self, thing: Thing) -> Thing | None:
        named = (each for each in thing.lineage if each in self._own and (each.is_many or each in self._path))
        return [None, *named][-1]

    @staticmethod
    def _deepest(holders: list[Thing]) -> Thing | None:
        if len(set(holders)) > 1:
            raise NoWordsError
        return holders[0] if holders else None

    def _check_window(self, limit: Limit, thing: Thing) -> None:
        """The last rows must have been counted among all these rows, by the same date."""
        if not (limit.latest and self._scope.outer):
            return
        scope = self._scope.outer.inside(limit.latest)
        date = own_date(scope, limit.latest.terms[0])
        if not date or _route(date.thing) != _route(limit.date.thing) or date.atom.name != limit.date.atom.name:
            raise NoWordsError
        counted = Groups(scope, self._trait, date.thing.lineage[len(thing.lineage) - 1])
        periods = [period_of(each) for each in counted._limits.values()]
        if not periods or any(each.start is not None or each.end for each in periods):
            raise NoWordsError
        if any(self._trait(tests, holder) for holder, tests in counted.tests.items() if holder):
            raise NoWordsError


def traits_in_words(traits: tuple[str, ...], verb: str = "has") -> str:
    """Each trait opens with `in`, `with` or `has`.

    >>> traits_in_words(("with total above 5", "in toys", "with no coupon", "has a return"))
    'in toys with total above 5 and no coupon that has a return'
    """
    kinds = {word: [x.removeprefix(word) for x in traits if x.startswith(word)] for word in ("in ", "with ", "has ")}
    had = kinds["has "]
    kinds["has "] = [*(f"({each})" if " with " in each or " that " in each else each for each in had[:-1]), *had[-1:]]
    openings = ("in", "with", f"that {verb}")
    pairs = zip(openings, kinds.values(), strict=True)
    return _joined(*(f"{opening} {' and '.join(own)}" for opening, own in pairs if own))


def _as_of(limits: list[Limit]) -> str:
    """The dates go without saying where a row has only one."""
    dated = "".join(f"(by {label(each.date)})" for each in limits[:1] if has_other_dates(each.date))
    for moment in (each.moment for each in limits if each.moment):
        if isinstance(moment, str):
            return _joined(dated, f"as of {moment}")
        if has_other_dates(moment):
            return _joined(dated, f"as of {possessive(moment.thing)} {label(moment)}")
    return dated


def has_other_dates(date: Cell) -> bool:
    table = date.claim.table if date.claim else None
    return table is None or sum(holds_dates(table.cells(each)) for each in table.columns) > 1


def _route(thing: Thing) -> list[object]:
    return [(each.table, each.is_many, each.role) for each in thing.lineage]


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
