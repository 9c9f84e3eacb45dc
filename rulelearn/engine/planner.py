"""Join order: greedy, by the number of rows that each look-up is expected to give."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from rulelearn.engine.goals import Condition, Goal, Lookup
from rulelearn.engine.on_demand import OnDemand
from rulelearn.language.builtins import IN_WRITTEN_ORDER
from rulelearn.language.syntax import Variable

_STARTS_TRIED = 4
_CHEAP_ENOUGH = 20_000
"""A plan that handles so few bindings runs in less time than it takes to consider another."""
_OUT_OF_CACHE = 1.5
_INDEXING = 3
"""The cost of indexing a row, where that of handling a binding is 1."""
_UNKNOWN_SIZE = 1e12
_UNKNOWN_FAN_OUT = 10.0


class _Plan(NamedTuple):
    goals: list[Goal]
    cost: float


def independent_groups(goals: Sequence[Goal], given: Sequence[str], wanted: Sequence[str]) -> list[list[Goal]]:
    """The goals in groups that share no variable. The first holds all that is not worth solving apart."""
    groups: list[tuple[set[str], list[Goal]]] = [(set(given or wanted[:1]), [])]
    for goal in goals:
        linked = [group for group in groups if not group[0].isdisjoint(goal.names)]
        if not linked:
            groups.append((set(goal.names), [goal]))
            continue
        for names, members in linked[1:]:
            linked[0][0].update(names)
            linked[0][1].extend(members)
        groups = [group for group in groups if not any(group is each for each in linked[1:])]
        linked[0][0].update(goal.names)
        linked[0][1].append(goal)
    apart = [members for _, members in groups[1:] if len(members) > 1 and _binds_itself(members)]
    if len(apart) == 1 and len(apart[0]) == len(goals):
        apart = []
    return [[goal for goal in goals if not any(goal in members for members in apart)], *apart]


def _binds_itself(goals: Sequence[Goal]) -> bool:
    """Whether look-ups bind every variable. What is left of a rule after an undefined result may not."""
    lookups = [goal for goal in goals if isinstance(goal, Lookup) and not isinstance(goal.source, OnDemand)]
    bound = {name for goal in lookups if not goal.needs for name in goal.names}
    return all(goal.names <= bound for goal in goals)


def plan(goals: Sequence[Goal], given: Set[str], wanted: Sequence[str]) -> list[Goal]:
    """The goals in the order to run them. One that nothing makes ready is left out."""
    uses = Counter(name for goal in goals for name in goal.names)
    useful = {name for name, count in uses.items() if count > 1} | set(wanted)
    starts = [goal for goal in goals if isinstance(goal, Lookup) and goal.is_ready(given) and goal.names - given]
    starts = [goal for goal in starts if not _waits(goal, goals, given)]
    if given or len(starts) < 2 or any(goal.may_be_endless for goal in goals):
        return _Search(given, useful).complete(goals, None).goals

    def price(candidate: _Plan) -> float:
        """A plan that starts from the head's first variable fills the head's set in cache."""
        return candidate.cost * (1 if wanted and wanted[0] in candidate.goals[0].names else _OUT_OF_CACHE)

    best = _Search(given, useful).complete(goals, None)
    for start in sorted(starts, key=_Search(given, useful).fan_out)[:_STARTS_TRIED]:
        if best.cost > _CHEAP_ENOUGH and start is not best.goals[0]:
            best = min(best, _Search(given, useful).complete(goals, start), key=price)
    return best.goals


def _waits(goal: Goal, remaining: Sequence[Goal], bound: Set[str]) -> bool:
    """See `IN_WRITTEN_ORDER`."""
    if not (
        isinstance(goal, Lookup) and isinstance(goal.source, OnDemand) and goal.source.predicate in IN_WRITTEN_ORDER
    ):
        return False
    return any((goal.names - bound) & each.names for each in remaining[: remaining.index(goal)])


class _Search:
    """One order in the making, with an estimate of the bindings so far."""

    def __init__(self, given: Set[str], useful: Set[str]) -> None:
        self._useful = useful
        self._values = dict.fromkeys(given, 1.0)
        """For each bound variable, how many distinct values it is thought to have."""
        self._bindings = 1.0

    def complete(self, goals: Sequence[Goal], start: Lookup | None) -> _Plan:
        remaining, ordered, cost = list(goals), [], 0.0
        while ready := [goal for goal in remaining if goal.is_ready(self._values.keys())]:
            ready = [each for each in ready if not _waits(each, remaining, self._values.keys())] or ready
            ready[1:] = [each for each in ready[1:] if not each.may_be_endless]  # so it has what Prolog would bind
            goal = start or (ready[0] if len(ready) == 1 else min(ready, key=self._preference))
            start = None
            remaining.remove(goal)
            ordered.append(goal)
            cost += self._bindings + self._indexing_cost(goal)
            if remaining or len(ordered) > 1:
                self._take(goal)
            cost += self._bindings
        return _Plan(ordered, cost)

    def _indexing_cost(self, goal: Goal) -> float:
        if isinstance(goal, Condition) or not (key_columns := goal.key_columns(self._values.keys())):
            return 0
        return _INDEXING * sum(len(part) for part in goal.source.stored() or () if not part.has_index(key_columns))

    def _preference(self, goal: Goal) -> tuple[int, float]:
        """Filters first, then joins on what is bound, then work that must be asked for, and cross products last."""
        if isinstance(goal, Condition):
            return 0, len(goal.names - self._values.keys())
        is_stored = goal.source.stored() is not None
        fan_out = self.fan_out(goal)
        if self._only_tests(goal) and not (goal.may_be_endless and goal.names - self._values.keys()):
            return (1 if is_stored else 3), fan_out
        if goal.may_be_endless:
            return (4 if goal.key_columns(self._values.keys()) else 6), _UNKNOWN_SIZE
        if is_stored and fan_out <= 1:
            return 2, fan_out
        is_linked = not goal.names.isdisjoint(self._values) or (not is_stored and fan_out < _UNKNOWN_SIZE)
        return (4 if is_linked else 5), fan_out

    def _only_tests(self, goal: Lookup) -> bool:
        """Whether the look-up can stop at its first match, and has a key to find it by or rows at hand."""
        bound = self._values.keys()
        if (goal.names - bound) & self._useful:
            return False
        return goal.negated or bool(goal.key_columns(bound)) or goal.source.stored() is not None

    def fan_out(self, goal: Lookup) -> float:
        """The rows expected for each binding, if columns are independent."""
        key_columns = goal.key_columns(self._values.keys())
        parts = goal.source.stored()
        if parts is None:
            return _UNKNOWN_FAN_OUT if key_columns or goal.needs else _UNKNOWN_SIZE
        rows = float(sum(map(len, parts)))
        for column in key_columns:
            term = goal.terms[column]
            rows /= max(_distinct(goal, column), self._values[term.name] if isinstance(term, Variable) else 1.0)
        return rows

    def _take(self, goal: Goal) -> None:
        if isinstance(goal, Condition) or goal.negated:
            self._values |= dict.fromkeys(goal.names - self._values.keys(), max(1.0, self._bindings))
            return
        self._bindings *= min(1.0, self.fan_out(goal)) if self._only_tests(goal) else self.fan_out(goal)
        for column, term in enumerate(goal.terms):
            if isinstance(term, Variable) and term.name in goal.names:
                values = min(self._values.get(term.name, _UNKNOWN_SIZE), _distinct(goal, column), self._bindings)
                self._values[term.name] = max(1.0, values)


def _distinct(goal: Lookup, column: int) -> float:
    parts = goal.source.stored()
    if parts is None:
        return _UNKNOWN_SIZE
    return max(1, max(parts, key=len).distinct_count(column)) if parts else 1
