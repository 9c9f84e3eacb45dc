"""The helper predicates that a model defines for its own use, in words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rulelearn.language.syntax import Predicate, Rule
from rulelearn.plurals import counted
from rulelearn.report.markup import Content, folded, note, percent, plain, section, table, tag
from rulelearn.report.rules import code, joined, scored_rules
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording

_MOST_HELPERS = 40
_MOST_UNFOLDED = 6
_MOST_CLAUSES = 8


def terms_section(subject: Subject) -> Content:
    own = {subject.model.header.defines, *(rule.head.predicate for rule in scored_rules(subject))}
    helpers: dict[Predicate, list[Rule]] = {}
    for each in subject.model.statements:
        if isinstance(each, Rule) and each.body and each.head.predicate not in own:
            helpers.setdefault(each.head.predicate, []).append(each)
    if not helpers or subject.model.is_distribution:
        return ()
    rows = [_helper(subject, rules) for rules in list(helpers.values())[:_MOST_HELPERS]]
    width = max(map(len, rows))
    listing = table(["Definition", "Rows", "Commonest true class"][:width], rows)
    extent = f"The first {len(rows)} of {len(helpers):,}" if len(rows) < len(helpers) else f"All {len(rows)}"
    return section("Terms that the model uses", listing if len(rows) <= _MOST_UNFOLDED else folded(extent, listing))


def _helper(subject: Subject, rules: Sequence[Rule]) -> list[Content]:
    helper = rules[0].head.predicate
    fitting, is_ordered = _rows_fitting(subject, helper), subject.view.is_ordered(helper)
    definitions: list[Content] = []
    for place, rule in enumerate(rules[:_MOST_CLAUSES]):
        wording = Wording(subject.view, rule.head.terms[0] if fitting else None)
        meaning, conditions = tag("strong", wording.statement(rule.head)), wording.conditions(rule)
        opening = "Otherwise " * (is_ordered and place > 0)
        definitions.append(tag("p", opening, meaning, (" if ", joined(conditions)) if conditions else "", code(rule)))
    if len(rules) > _MOST_CLAUSES:
        definitions.append(note(f"And {counted(len(rules) - _MOST_CLAUSES, 'more clause')}."))
    if not fitting:
        return [definitions]
    classes = Counter(truth for row in fitting if (truth := subject.truths[row]) is not None)
    if helper.arity != 1 or subject.model.header.regresses or not classes:
        return [definitions, f"{len(fitting):,}"]
    [(commonest, number)] = classes.most_common(1)
    return [definitions, f"{len(fitting):,}", f"{plain(commonest)}, {percent(number / classes.total())}"]


def _rows_fitting(subject: Subject, helper: Predicate) -> list[int]:
    """The rows that a helper holds of, or gives a value. There are none if it is about other things."""
    if subject.table is None or helper.arity not in (1, 2):
        return []
    holders = subject.view.relation(helper).columns[0]
    return np.flatnonzero(np.isin(subject.table.row_codes(subject.view.dictionary), holders)).tolist()
