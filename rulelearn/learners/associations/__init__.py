"""Association rules: what else a basket tends to hold, given some of its items."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from rulelearn.errors import SettingError, TaskError, warn
from rulelearn.language.syntax import Atom, Predicate, Rule
from rulelearn.learners.associations.baskets import BASKET, Baskets, from_purchases, from_rows
from rulelearn.learners.associations.itemsets import TooLargeError, frequent_itemsets
from rulelearn.learners.associations.rules import Association, as_written, associations
from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.learners.settings import column_setting, setting
from rulelearn.search.budget import Run
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import as_nominal
from rulelearn.tasks.tabular import RowsTask

SUGGESTED = Predicate("suggested", 2)

_SUPPORTS = (0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_SHORT = 3
_ENOUGH_RULES = 50
_TELLING_LIFT = 1.2
_FEWER = "raise min_support, min_confidence or min_lift, lower max_items, or --ignore columns that hardly vary"


@dataclass(frozen=True)
class Settings:
    basket: str = column_setting("", "the column that names a purchase's basket; with none, each row is a basket")
    item: str = column_setting("", "the column that names what was bought")
    min_support: float = setting(
        0.0, "the least share of baskets with all of a rule's items; 0 chooses one", least=0, most=1
    )
    min_confidence: float = setting(0.5, "the least share of a rule's baskets with its consequent", least=0, most=1)
    min_lift: float = setting(0.0, "the least ratio of confidence to the consequent's share of all baskets", least=0)
    max_items: int = setting(
        0, f"the most items in a rule, with its consequent; 0 is any, or {_SHORT} if min_support is 0", least=0
    )
    max_rules: int = setting(50_000, "more rules than this are an error", least=1)
    bins: int = setting(3, "into how many ranges a numeric column is cut", least=2, most=1000)


class _Mined(NamedTuple):
    rules: list[Association]
    least: int
    """The fewest baskets that support a rule."""


def implied(table: Table, settings: Settings) -> Settings:
    """A table with the columns `basket` and `item` lists purchases."""
    lists_purchases = not (settings.basket or settings.item) and table.column("basket") and table.column("item")
    return replace(settings, basket="basket", item="item") if lists_purchases else settings


def fit(task: RowsTask, settings: Settings, run: Run) -> Hypothesis:
    if settings.max_items == 1:
        raise SettingError("max_items counts the consequent too, so a rule has at least 2")
    if _is_taken(task, SUGGESTED):
        raise TaskError(f"the model would define {SUGGESTED}, which the data already does", hint="rename it there")
    has = _helper_name(task)
    baskets = _baskets(task, settings, has)
    try:
        mined = (_mine_as_asked if settings.min_support else _mine_enough)(baskets, settings, run)
    except TooLargeError as error:
        raise TaskError(error.message, hint=_FEWER) from None
    if not mined.rules:
        hint = "lower min_support or min_confidence"
        if not settings.basket:
            hint += "; if a row is one purchase, use --set basket=COLUMN --set item=COLUMN"
        warn("no association meets the thresholds", hint=hint)
    statements = (*_meanings(baskets, mined.rules), *_written(mined.rules, baskets, has))
    return Hypothesis(statements, tuple(_notes(mined, baskets, settings)), defines=SUGGESTED)


def _mine(baskets: Baskets, least: int, longest: int, settings: Settings, run: Run) -> _Mined:
    counts = frequent_itemsets(baskets, least, longest, run)
    found = associations(counts, baskets.size, settings.min_confidence, settings.min_lift)
    if len(rules := list(islice(found, settings.max_rules + 1))) > settings.max_rules:
        raise TooLargeError(f"more than max_rules={settings.max_rules} rules meet the thresholds")
    return _Mined(rules, least)


def _mine_as_asked(baskets: Baskets, settings: Settings, run: Run) -> _Mined:
    longest = settings.max_items or len(baskets.items)
    return _mine(baskets, _least(settings.min_support, baskets.size), longest, settings, run)


def _mine_enough(baskets: Baskets, settings: Settings, run: Run) -> _Mined:
    """Lowers the support until enough rules say more than chance would, or one more step gives too many."""
    mined = None
    for least in dict.fromkeys(max(_least(each, baskets.size), 2) for each in _SUPPORTS):
        try:
            mined = _mine(baskets, least, settings.max_items or _SHORT, settings, run)
        except TooLargeError:
            if mined is None or not mined.rules:
                raise
            break
        if run.is_overdue or sum(each.lift >= _TELLING_LIFT for each in mined.rules) >= _ENOUGH_RULES:
            break
    assert mined
    return mined


def _least(support: float, baskets: int) -> int:
    return max(math.ceil(as_written(support) * baskets), 1)


def _is_taken(task: RowsTask, predicate: Predicate) -> bool:
    """A model adds to no predicate of the user's."""
    knowledge = task.source.knowledge
    return bool(knowledge.rules(predicate) or knowledge.has_facts(predicate) or knowledge.catalog.find(predicate))


def _helper_name(task: RowsTask) -> str:
    name = "has"
    while _is_taken(task, Predicate(name, 2)):
        name = f"basket_{name}"
    return name


def _baskets(task: RowsTask, settings: Settings, has: str) -> Baskets:
    view, basket, item = task.view, settings.basket, settings.item
    if basket and item and basket != item:
        return from_purchases(as_nominal(view.named(basket)), as_nominal(view.named(item)), has)
    if basket or item:
        hint = "use --set basket=COLUMN --set item=COLUMN, or neither if each row is a basket"
        raise SettingError("basket and item go together, and name two different columns", hint=hint)
    least = _least(settings.min_support or _SUPPORTS[-1], len(view))
    return from_rows(view, task.row_predicate.name, settings.bins, least, has)


def _meanings(baskets: Baskets, rules: Sequence[Association]) -> Sequence[Rule]:
    if len(baskets.meanings) == 1:
        return baskets.meanings
    return [baskets.meanings[item] for item in sorted({item for rule in rules for item in (rule.head, *rule.body)})]


def _written(rules: Sequence[Association], baskets: Baskets, has: str) -> Iterator[Rule]:
    """The highest lift first. A body starts with its rarest item, which is the best order to join it in."""
    tests = [Atom(has, (BASKET, each)) for each in baskets.items]
    for rule in sorted(rules, key=lambda rule: (-rule.lift, -rule.with_both, len(rule.body), rule.head, rule.body)):
        figures = f"support {rule.support:.3g}, confidence {rule.confidence:.3g}, lift {rule.lift:.2f}"
        head = Atom(SUGGESTED.name, (BASKET, baskets.items[rule.head]))
        comment = f"{figures} ({rule.with_both} of {rule.with_body})"
        yield Rule(head, tuple(tests[each] for each in rule.body), comment=comment)


def _notes(mined: _Mined, baskets: Baskets, settings: Settings) -> Iterator[str]:
    support = f"Each holds in {mined.least} or more of the {baskets.size} baskets."
    yield f"Rules: {len(mined.rules)}, the highest lift first. {support}"
    if not settings.min_support:
        yield f"min_support was not set, so it was chosen, for rules of up to {settings.max_items or _SHORT} items."


ASSOCIATIONS = Learner(
    "associations",
    "what goes with what in baskets or rows, with no target",
    Biases(
        language="rules from some items of a basket to one more",
        search="complete: every rule that meets the thresholds",
        overfitting="only min_support; evaluate shows which rules hold on other baskets",
    ),
    Settings,
    fit_rows=fit,
    implied=implied,
)
