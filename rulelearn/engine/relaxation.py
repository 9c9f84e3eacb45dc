"""The fixpoint of a recursion through least or greatest values, and the cycles that would improve one for ever."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.engine.best_rows import BestRows
from rulelearn.engine.budget import Budget
from rulelearn.engine.fixpoint import Clause, Environment, Fixpoint, Trail
from rulelearn.engine.invention import find_unbounded, invented_columns
from rulelearn.engine.magic_sets import is_magic
from rulelearn.errors import EvaluationError
from rulelearn.language.optima import Optimum
from rulelearn.language.printer import show
from rulelearn.language.syntax import CONTROL, Atom, Predicate, Rule
from rulelearn.values import Value

_CONFIRMATIONS = 2
"""One would do if every rule only added to the value. Another kind of rule can bring it about once by chance."""


class Relaxation(Fixpoint):
    """The other predicates of the recursion have their rounds first, so that all else starts from the best rows."""

    def __init__(
        self,
        predicates: Iterable[Predicate],
        clauses: Sequence[Clause],
        environment: Environment,
        optima: Iterable[Optimum],
        dictionary: Dictionary,
    ) -> None:
        self.best = {each.predicate: BestRows(each, dictionary) for each in optima}
        self._dictionary = dictionary
        super().__init__(predicates, clauses, environment, self.best)
        rules, own = list(self._written), list(self.relations)
        invented = {(each, column) for each, column in invented_columns(rules, own) if each in self.best}
        self._invents_keys = any(column != self.best[each].optimum.column for each, column in invented)
        self._unbounded = find_unbounded(rules, own)

    def rounds(self) -> Iterator[None]:
        plain = {each: relation for each, relation in self.relations.items() if each not in self.best}
        demands = [relation for each, relation in plain.items() if is_magic(each)]
        with self._naming_the_rule():
            self._apply(self._once)
            self._once = []
            trail, watch, keys = Trail(self.relations), _CycleWatch(self.best), 0
            budget = Budget(self._environment.limits, self._written, list(self.relations), trail)
            while True:
                if any([relation.advance() for relation in plain.values()]):  # noqa: C419 - all must advance
                    for relation in self.best.values():
                        relation.rest()
                else:
                    if self._unbounded and (endless := watch.review(sum(map(len, demands)))):
                        raise self._endless(self._written[self._unbounded.rule], *endless)
                    if not any([relation.advance() for relation in self.best.values()]):  # noqa: C419
                        return
                yield
                variants = [variant for variant in self._recursive if variant.has_news]
                if self._invents_keys:
                    trail.extend()
                    budget.spend(sum(variant.work for variant in variants if variant.invents_numbers))
                elif keys < (keys := sum(relation.key_count for relation in self.best.values())):
                    budget.forgive_rounds()  # there are only so many keys to find
                if inventor := self._apply(variants):
                    budget.count_round(inventor.rule)

    def is_exact(self) -> bool:
        """Whether the order in which its sums were taken cannot have mattered."""
        return not any(each.label for each in self.best) or all(
            map(BestRows.has_only_small_integers, self.best.values())
        )

    def _endless(self, rule: Rule, relation: BestRows, slot: int) -> EvaluationError:
        return endless_improvement(rule, relation.optimum, self._dictionary.decode_all(relation.row(slot)))


def endless_improvement(rule: Rule, optimum: Optimum, row: Sequence[Value] = ()) -> EvaluationError:
    is_the_users = row and not optimum.predicate.label
    subject = show(optimum.with_any_value(Atom(optimum.predicate.name, tuple(row)))) if is_the_users else "it"
    sign = "negative" if optimum.function == "min" else "positive"
    culprit = Predicate(*optimum.predicate[:2]) if rule.head.label == CONTROL else rule.head.predicate
    message = f"a rule for {culprit} goes round a {sign} cycle, so {subject} has no {optimum.superlative} value"
    return EvaluationError(message, rule.origin, "take the cycle out of the data, or bound the value in the rule")


class _CycleWatch:
    """Every later improvement descends from a row that is pending now. So if all of those improve again, each descends
    from another of them, and some value has improved by way of itself.

    It looks whenever the work has doubled, and only once the average key has improved twice.
    """

    def __init__(self, best: Mapping[Predicate, BestRows]) -> None:
        self._relations = list(best.values())
        self._marks: list[tuple[BestRows, Codes, Codes]] = []
        self._next_review = self._confirmations = self._demands = 0

    def review(self, demands: int) -> tuple[BestRows, int] | None:
        """A slot that has no best value, if that has become plain. A new demand brings rows that descend from none."""
        work = sum(each.rows_taken for each in self._relations)
        if work <= max(self._next_review, 2 * sum(each.key_count for each in self._relations)):
            return None
        have_improved = [(relation.values(slots) != values).all() for relation, slots, values in self._marks]
        has_come_round = have_improved and all(have_improved) and demands == self._demands
        self._confirmations = self._confirmations + 1 if has_come_round else 0
        if self._confirmations == _CONFIRMATIONS:
            relation, slots, _ = self._marks[0]
            return relation, int(slots.min())
        pending = [(each, each.pending()) for each in self._relations]
        self._marks = [(each, slots, each.values(slots)) for each, slots in pending if len(slots)]
        self._next_review, self._demands = 2 * work, demands
        return None
