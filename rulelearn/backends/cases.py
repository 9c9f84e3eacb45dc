"""The cases that a model is scored on, and what models say of them, as tables in the engine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from rulelearn.backends.answers import value
from rulelearn.backends.connection import Connection
from rulelearn.backends.driver import Driver
from rulelearn.backends.predicting import GUESS, ROW, row_values, runnable
from rulelearn.backends.results import kept
from rulelearn.backends.tables import make_views
from rulelearn.errors import TaskError
from rulelearn.evaluation.examples import class_rules, scored_predicate
from rulelearn.evaluation.ranking import Ranking
from rulelearn.evaluation.rows import scored_column, warn_of_peeking
from rulelearn.evaluation.scorecards import Scorecard, scorecard_of
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Directive, Rule
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import probability_predicate
from rulelearn.sql.operands import Kind, Operand, Sql, all_of, common_kind, converted
from rulelearn.sql.tables import Stored, aliased
from rulelearn.tasks.targets import statements_of
from rulelearn.values import Value

_CASE, _FIRED = "case to score", "rule that fired"


class StoredCases:
    """Each table has a case's key, then one more column: its true value, a guess, or the number of a rule."""

    noun: str
    name: str
    target: str
    truths: Stored
    knowledge: Knowledge
    """What a baseline learns from."""
    no_guess: Value | None

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._made: list[Stored] = []

    def close(self) -> None:
        while self._made:
            self.connection.drop(self._made.pop().name)

    def joined(self, *others: Stored) -> tuple[exp.Select, list[Operand]]:
        """Every case beside its rows in the other tables, and the last column of each table."""
        *keys, truth = self.truths.operands("t0")
        query, lasts = exp.Select().from_(aliased(self.truths.name, "t0"), copy=False), [truth]
        for place, other in enumerate(others, 1):
            *own, last = other.operands(f"t{place}")
            on = all_of(map(self._equal, keys, own))
            query.join(aliased(other.name, f"t{place}"), on=on, join_type="left", copy=False)
            lasts.append(last)
        return query, lasts

    def tally(self, *others: Stored) -> Counter[tuple[Value | None, ...]]:
        """The number of cases by their true value and their value, or None, in each of the other tables."""
        return self._grouped(*self.joined(*others))

    def _chances(self, view: Knowledge, model: SavedModel) -> dict[Value, Counter[tuple[Value | None, ...]]]:
        """For each class of the model, the number of cases by their true value and their chance of that class."""
        if (predicate := probability_predicate(model)) is None:
            return {}
        given = predicate.open_atom
        table = self._derived(view, [Rule(replace(given, name=_FIRED), (given,))])
        (*keys, truth), (*own, label, chance) = self.truths.operands("t0"), table.operands("t1")
        query = exp.Select().from_(aliased(self.truths.name, "t0"), copy=False)
        query.join(aliased(table.name, "t1"), on=all_of(map(self._equal, keys, own)), copy=False)
        by_class: dict[Value, Counter[tuple[Value | None, ...]]] = {}
        for (name, *group), number in self._grouped(query, [label, truth, chance]).items():
            assert name is not None
            by_class.setdefault(name, Counter())[tuple(group)] = number
        return by_class

    def _points_given(
        self, view: Knowledge, card: Scorecard, labels: Mapping[Value, Value] = {}
    ) -> list[tuple[Rule, int, int]]:
        """As `firings`. `labels` say what the scorecard calls a true value."""
        numbered = [Rule(Atom(_FIRED, (*card.key(each), n)), each.body) for n, each in enumerate(card.rules)]
        covered, right = Counter[int](), Counter[int]()
        for (truth, number), cases in (self.tally(self._derived(view, numbered)) if numbered else {}).items():
            if truth is not None and isinstance(number, int):
                covered[number] += cases
                right[number] += cases * card.is_right(card.rules[number], labels.get(truth, truth))
        return [(rule, covered[number], right[number]) for number, rule in enumerate(card.rules)]

    def _grouped(self, query: exp.Select, lasts: Sequence[Operand]) -> Counter[tuple[Value | None, ...]]:
        cells = [each.sql for each in lasts]
        counts: Counter[tuple[Value | None, ...]] = Counter()
        for *row, number in self.connection.rows(query.select(*cells, "COUNT(*)").group_by(*cells)):
            found = zip(row, lasts, strict=True)
            counts[tuple(None if cell is None else value(cell, each.kind) for cell, each in found)] += number
        return counts

    def _keep(self, table: Stored) -> Stored:
        self._made.append(table)
        return table

    def _derived(self, view: Knowledge, rules: Sequence[Rule], is_ordered: bool = False) -> Stored:
        """The facts of rules that have one predicate."""
        predicate, view = rules[0].head.predicate, view.view()
        view.add([Directive("ordered", (predicate,)), *rules] if is_ordered else rules)
        make_views(view.catalog)
        with Driver(self.connection, view) as driver:
            return self._keep(kept(self.connection, driver.select([predicate.open_atom], predicate.open_atom.terms)))

    def _equal(self, one: Operand, other: Operand) -> Sql:
        kind = common_kind([one.kind, other.kind])
        left, right = (
            converted(each, Kind.TAGGED if kind is Kind.MIXED else kind, self.connection.dialect)
            for each in (one, other)
        )
        return exp.NullSafeEQ(this=left, expression=right) if kind is Kind.NULLABLE else left.eq(right)


class StoredRows(StoredCases):
    noun, no_guess = "row", None

    def find(self, knowledge: Knowledge, model: SavedModel, target: str | None) -> None:
        self.knowledge, goal = scored_column(knowledge, model, target)
        (self.table, self.column), view = goal, runnable(model, knowledge)
        self.name, self.target = self.column.header, str(goal)
        Driver(self.connection, view).check([model.header.defines.open_atom])
        view.check_names([model.header.defines.open_atom])
        warn_of_peeking(view, model, self.name)
        cell = Atom(view.catalog.name_of(self.table, self.column).name, (ROW, GUESS))
        self.truths = self._derived(view, [Rule(replace(cell, name=_CASE), (cell,))])

    def rankings(self, model: SavedModel, sizes: Mapping[Value, int]) -> dict[Value, Ranking]:
        """`sizes` are those of the true classes. There are none if the model has no probabilities."""
        given = self._chances(runnable(model, self.knowledge), model)
        return {each: _ranking(each, given.get(each, {}), sizes) for each in {*given, *sizes}} if given else {}

    def guesses(self, model: SavedModel) -> Stored:
        view = runnable(model, self.knowledge)
        assert view.catalog.focus
        make_views(view.catalog)
        with Driver(self.connection, view) as driver:
            return self._keep(row_values(driver, model.header.defines, view.catalog.focus))

    def firings(self, model: SavedModel, guesses: Stored) -> list[tuple[Rule, int, int]]:
        """Each rule with the cases that it decides, and those that it gets right."""
        view, defines = runnable(model, self.knowledge), model.header.defines
        if card := scorecard_of(model):
            return self._points_given(view, card)
        if not (rules := view.rules(defines)):
            return []
        numbered = [Rule(Atom(_FIRED, (each.head.terms[0], n)), each.body) for n, each in enumerate(rules)]
        covered, right = Counter[Value | None](), Counter[Value | None]()
        fired = self._derived(view, numbered, view.is_ordered(defines))
        for (truth, guess, number), cases in self.tally(guesses, fired).items():
            covered[number] += cases
            right[number] += cases if truth == guess else 0
        return [(rule, covered[number], right[number]) for number, rule in enumerate(rules)]


class StoredExamples(StoredCases):
    noun, no_guess = "example", "neg"

    def find(self, knowledge: Knowledge, model: SavedModel, target: str | None) -> None:
        self.goal, self.knowledge = scored_predicate(knowledge, model, target).open_atom, knowledge
        self.name = self.target = str(model.header.defines)
        self._background = knowledge.view(hide=statements_of(knowledge, model.header.defines))
        labelled = [replace(self.goal, label=label) for label in ("pos", "neg")]
        if not all(knowledge.defines(each.predicate) for each in labelled):
            message = f"on an engine, a model of {self.name} is scored on stated examples, both pos and neg"
            raise TaskError(message, hint="the embedded engine draws negative examples itself")
        Driver(self.connection, runnable(model, self._background)).check([self.goal])
        self.truths = self._derived(knowledge, [Rule(Atom(_CASE, (*e.terms, e.label)), (e,)) for e in labelled])

    def rankings(self, model: SavedModel, sizes: Mapping[Value, int]) -> dict[Value, Ranking]:
        if not (given := self._chances(runnable(model, self._background), model)):
            return {}
        positive = _ranking("pos", given.get("yes", {}), sizes)
        return {"pos": positive, "neg": positive.complement}

    def guesses(self, model: SavedModel) -> Stored:
        rule = Rule(Atom(_FIRED, (*self.goal.terms, "pos")), (self.goal,))
        return self._derived(runnable(model, self._background), [rule])

    def firings(self, model: SavedModel, guesses: Stored) -> list[tuple[Rule, int, int]]:
        """Each rule with the cases that it decides, and those that it gets right."""
        view, target = runnable(model, self._background), model.header.defines
        if card := scorecard_of(model):
            return self._points_given(view, card, {"pos": "yes", "neg": "no"})
        classifying = class_rules(view, target)
        if not (rules := classifying or view.rules(target)):
            return []
        numbered = [
            Rule(
                Atom(_FIRED, (*each.head.terms[: target.arity], n)),
                each.body if classifying else (each.head, *each.body),
            )
            for n, each in enumerate(rules)
        ]
        counts = self.tally(self._derived(view, numbered, view.is_ordered(rules[0].head.predicate)))
        said = ["neg" if classifying and each.head.terms[-1] != "yes" else "pos" for each in rules]
        return [(rule, counts["pos", n] + counts["neg", n], counts[said[n], n]) for n, rule in enumerate(rules)]


def _ranking(label: Value, counts: Mapping[tuple[Value | None, ...], int], sizes: Mapping[Value, int]) -> Ranking:
    """The cases that the model gives no chance of the class have the chance 0."""
    groups, left = [], Counter[Value | None](dict(sizes.items()))
    for (truth, chance), number in counts.items():
        if not (isinstance(chance, int | float) and -1e-9 <= chance <= 1 + 1e-9):
            raise TaskError(f"the model gives {chance} as a chance of {label}, which is no probability")
        groups.append((chance, truth == label, number))
        left[truth] -= number
    groups += [(0, truth == label, number) for truth, number in left.items() if number > 0]
    return Ranking.of(*zip(*groups, strict=True))
