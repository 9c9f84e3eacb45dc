"""Which predicates depend on which, and so the order in which they can be evaluated."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from rulelearn.errors import Origin, ProgramError
from rulelearn.language.syntax import CONTROL, Aggregate, Control, Negation, Predicate, Rule, atoms

_Edges = Mapping[Predicate, Collection[Predicate]]
_LONGEST_CYCLE_SHOWN = 12


class _Use(NamedTuple):
    barrier: str
    """What needs the used predicate to be complete first, such as `not`; nothing for a plain atom."""
    origin: Origin | None


class Dependencies:
    """The dependency graph of some rules. `extra` gives the inputs of predicates that are computed otherwise."""

    def __init__(self, rules: Iterable[Rule], extra: Mapping[Predicate, Iterable[Predicate]] | None = None) -> None:
        self._uses: defaultdict[Predicate, dict[Predicate, _Use]] = defaultdict(dict)
        self._users: defaultdict[Predicate, list[Predicate]] = defaultdict(list)
        self._constructs: dict[Predicate, str] = {}
        for rule in rules:
            for literal in rule.body:
                barrier = literal.function if isinstance(literal, Aggregate) else ""
                barrier = "not" if isinstance(literal, Negation) else barrier
                for atom in atoms(literal):
                    if isinstance(atom, Control):
                        self._constructs[atom.predicate] = atom.form.kind
                    self._add(rule.head.predicate, atom.predicate, _Use(barrier, atom.origin or rule.origin))
        for predicate, inputs in (extra or {}).items():
            for used in sorted(inputs):
                self._add(predicate, used, _Use("a model", None))
        strata = _components(self._uses, self._users)
        self._strata = {predicate: stratum for stratum in strata for predicate in stratum}
        self._levels = {predicate: level for level, stratum in enumerate(strata) for predicate in stratum}

    def cycles(self, ordered: Collection[Predicate] = ()) -> Iterator[ProgramError]:
        """An error for each stratum with a cycle through negation, an aggregate or an ordered predicate."""
        reported = set()
        for user, uses in self._uses.items():
            for used, use in uses.items():
                if self._levels[user] != self._levels[used] or self._levels[user] in reported:
                    continue
                if use.barrier:
                    message = self._through(user, use.barrier)
                elif user in ordered:
                    message = f"{user} is ordered, so it cannot be recursive"
                else:
                    continue
                reported.add(self._levels[user])
                yield ProgramError(message, use.origin, f"the cycle is {self._cycle(user, used)}")

    def stratum(self, predicate: Predicate) -> tuple[Predicate, ...]:
        """The predicates that must be evaluated together with this one, itself included."""
        return self._strata.get(predicate, (predicate,))

    def uses(self, predicate: Predicate) -> Collection[Predicate]:
        return self._uses.get(predicate, {}).keys()

    def is_recursive(self, predicate: Predicate) -> bool:
        return len(self.stratum(predicate)) > 1 or predicate in self._uses.get(predicate, ())

    def needed(self, predicates: Iterable[Predicate]) -> list[Predicate]:
        """The predicates and all that they depend on, each stratum after those that it uses."""
        return sorted(_reachable(predicates, self._uses), key=lambda each: (self._levels.get(each, -1), each))

    def dependents(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """The predicates and all that depend on them."""
        return _reachable(predicates, self._users)

    def _add(self, user: Predicate, used: Predicate, use: _Use) -> None:
        earlier = self._uses[user].get(used)
        if earlier is None:
            self._users[used].append(user)
        if earlier is None or (use.barrier and not earlier.barrier):
            self._uses[user][used] = use

    def _through(self, user: Predicate, barrier: str) -> str:
        """In the words of the program, which has no helpers."""
        while kind := self._constructs.get(user):
            barrier = barrier if kind in ("and", "or") else "the condition of ->" if kind in ("if", "soft") else kind
            user = next(each for each in self._users[user] if self._levels[each] == self._levels[user])
        return f"{user} depends on itself through {barrier}"

    def _cycle(self, user: Predicate, used: Predicate) -> str:
        import networkx

        path = [user, *networkx.shortest_path(networkx.from_dict_of_lists(self._uses, networkx.DiGraph), used, user)]
        start = next(place for place, each in enumerate(path) if each.label != CONTROL)
        path, steps, sign = [*path[start:], *path[1 : start + 1]], list[str](), ""
        for by, to in pairwise(path):
            sign = "not " if self._uses[by][to].barrier == "not" else sign
            if to.label != CONTROL:
                steps, sign = [*steps, f"{sign}{to}"], ""
        if len(steps) > _LONGEST_CYCLE_SHOWN:
            half = _LONGEST_CYCLE_SHOWN // 2
            steps[half:-half] = [f"({len(steps) - 2 * half} more)"]
        return " -> ".join([str(path[0]), *steps])


def _components(uses: _Edges, users: _Edges) -> list[tuple[Predicate, ...]]:
    """The strongly connected components, dependencies first, in an order that the order of rules does not change.

    Kosaraju's two passes. Importing networkx for them would take a quarter of a small query's time.
    """
    finished: list[Predicate] = []
    seen: set[Predicate] = set()
    stack = [(each, False) for each in sorted({*uses, *users})]
    while stack:
        predicate, is_done = stack.pop()
        if is_done:
            finished.append(predicate)
        elif predicate not in seen:
            seen.add(predicate)
            stack += [(predicate, True), *((each, False) for each in sorted(users.get(predicate, ())))]
    components = []
    for root in reversed(finished):
        if root in seen:
            members = [root]
            seen.remove(root)
            for member in members:
                members += (fresh := [each for each in uses.get(member, ()) if each in seen])
                seen.difference_update(fresh)
            components.append(tuple(sorted(members)))
    return components


def _reachable(starts: Iterable[Predicate], edges: _Edges) -> set[Predicate]:
    reached = set(starts)
    frontier = list(reached)
    while frontier:
        fresh = [each for each in edges.get(frontier.pop(), ()) if each not in reached]
        reached.update(fresh)
        frontier += fresh
    return reached
