"""Do association rules hold on other baskets than those they were found in?"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce

import numpy as np

from rulelearn.core.bitset import Bitset, count, pack
from rulelearn.errors import SettingError, TaskError
from rulelearn.evaluation.basket_report import basket_evaluation
from rulelearn.evaluation.familiarity import familiarity
from rulelearn.evaluation.folds import Numbers, group_holdout
from rulelearn.evaluation.plan import holdout_share
from rulelearn.evaluation.request import SEED, Request
from rulelearn.evaluation.result import AssociationScore, Evaluation
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate, Rule, Term, Variable
from rulelearn.learners.associations import Settings, implied
from rulelearn.learners.settings import parse_settings
from rulelearn.learning.driver import learn
from rulelearn.models.model import SavedModel
from rulelearn.models.provenance import overlap
from rulelearn.plurals import counted
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.row_order import row_ranks
from rulelearn.tasks.targets import only_table
from rulelearn.values import Value

_NEED = "associations are evaluated on"
_DEFAULT_HOLDOUT = 0.3


def evaluate_baskets(knowledge: Knowledge, request: Request, options: TableOptions) -> Evaluation:
    _check(request)
    training, test, notes = knowledge, knowledge, []
    if request.test:
        test = knowledge.view(catalog=Catalog(()))
        test.load(*request.test, options=options)
    elif request.model:
        notes.append(str(familiarity(overlap(request.model, knowledge), "row")))
    else:
        training, test = _held_out(knowledge, request)
    model = request.model or learn(
        training,
        learner="associations",
        settings=request.settings,
        use=request.use,
        ignore=request.ignore,
        timeout=request.timeout,
    )
    tested = _Baskets(model, test)
    trained = tested if training is test else _Baskets(model, training)
    rules = list(_scores(tested, None if trained is tested else trained))
    title = counted(tested.size, "basket")
    if trained is not tested:
        title = f"{counted(tested.size, 'test basket')}, {counted(trained.size, 'training basket')}"
    if skipped := len(tested.view.rules(model.header.defines)) - len(rules):
        notes.append(f"Rules that do not suggest one named item are not scored: {skipped}.")
    return basket_evaluation(f"associations: {title}", rules, notes)


def _check(request: Request) -> None:
    if len(set(request.learners)) > 1:
        raise SettingError("associations predict no target, so they cannot be compared with another learner")
    for name in ("target", "folds", "group", "curve", "bias"):
        if getattr(request, name) is not None:
            hint = "each rule is scored on the baskets that --holdout or --test gives"
            raise SettingError(f"associations are evaluated without {name}", hint=hint)


def _held_out(knowledge: Knowledge, request: Request) -> tuple[Knowledge, Knowledge]:
    """The training baskets and the test baskets, each whole."""
    share = holdout_share(_DEFAULT_HOLDOUT if request.holdout is None else request.holdout)
    table = only_table(knowledge, _NEED)
    settings = parse_settings(Settings, request.settings, "associations")
    name = (settings if request.use or request.ignore else implied(table, settings)).basket
    column = table.column(name) if name else None
    baskets = table.cells(column).codes if column else row_ranks(table, [table.column(each) for each in request.ignore])
    groups = np.unique(baskets, return_inverse=True)[1]
    if groups.max(initial=0) < 1:
        raise TaskError("there are fewer than 2 baskets, so none can be held out to test on")
    held = group_holdout(groups, share, SEED.read("seed", request.seed))

    def part(rows: Numbers) -> Knowledge:
        tables = (table.take(rows) if each is table else each for each in knowledge.catalog.tables)
        return knowledge.view(catalog=Catalog(tuple(tables)))

    return part(np.delete(np.arange(len(table)), held)), part(held)


class _Baskets:
    """Some baskets as a model sees them, with those of each item as a bitset."""

    def __init__(self, model: SavedModel, knowledge: Knowledge) -> None:
        self.view, self.defines = model.applied_to(knowledge), model.header.defines
        helpers = (each for each in model.statements if isinstance(each, Rule) and each.head.name.endswith("has"))
        helper = next((each for each in helpers if each.head.predicate.arity == 2), None)
        self._has = helper.head.predicate if helper else Predicate("has", 2)
        self._keys = np.unique(self._basket_keys(helper))
        self.size = len(self._keys)
        self.having = cache(self._having)

    def _basket_keys(self, helper: Rule | None) -> Numbers:
        """A purchase's basket counts even if its item is missing. Otherwise the baskets are the rows."""
        if helper and helper.body and isinstance(helper.head.terms[1], Variable):
            basket, first = helper.head.terms[0], helper.body[0]
            body = [first] if isinstance(first, Atom) and basket in first.terms else helper.body
            return np.asarray(self.view.solve(body, [basket]).columns[0], np.intp)
        return only_table(self.view, _NEED).row_codes(self.view.dictionary).astype(np.intp)

    def _having(self, item: Value) -> Bitset:
        baskets, items = self.view.relation(self._has).columns
        return pack(np.isin(self._keys, baskets[items == self.view.dictionary.encode(item)]))

    def covered(self, rule: Rule) -> Bitset:
        """A body that a person has made more than a list of items goes to the engine."""
        basket = rule.head.terms[0]
        items = [self._item(each, basket) for each in rule.body if isinstance(each, Atom)]
        named = [each for each in items if each is not None]
        if named and len(named) == len(rule.body):
            return reduce(np.bitwise_and, map(self.having, named))
        return pack(np.isin(self._keys, self.view.solve(rule.body, [basket], rule.origin).columns[0]))

    def _item(self, atom: Atom, basket: Term) -> Value | None:
        if atom.predicate != self._has or atom.terms[0] != basket or isinstance(item := atom.terms[1], Variable):
            return None
        return item

    def tally(self, rule: Rule, item: Value) -> Sequence[int]:
        """How many baskets the rule covers, how many of those have the item, and how many have it at all."""
        covered, having = self.covered(rule), self.having(item)
        return [int(count(each)) for each in (covered, covered & having, having)]


def _scores(test: _Baskets, training: _Baskets | None) -> Iterator[AssociationScore]:
    for rule in test.view.rules(test.defines):
        if isinstance(item := rule.head.terms[1], Variable):
            continue
        covers, right, having = test.tally(rule, item)
        lift = right * test.size / (covers * having) if covers and having else None
        before = training.tally(rule, item) if training else (0, 0)
        confidences = (hits / tries if tries else None for hits, tries in ((right, covers), (before[1], before[0])))
        yield AssociationScore(show(rule), covers, right, lift, *confidences)
