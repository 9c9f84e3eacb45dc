"""Estimating the numbers of given rules again: what a learner is given for that, and how it is done for a list."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes
from rulelearn.knowledge import Knowledge
from rulelearn.language.chances import classes_of, numbered
from rulelearn.language.syntax import Directive, Rule, Variable
from rulelearn.learners.estimates import class_summary, rule_means, smoothed, stated_chances, tally_comment
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import classified
from rulelearn.tasks.attributes import Floats, Nominal, Numeric
from rulelearn.values import sort_key

_FIRST = "first rule"


class Labelled(NamedTuple):
    """The cases whose value is known."""

    keys: Codes
    """A column for each case: a row's key, or a relation's arguments."""
    truths: Nominal | Numeric

    def covered(self, view: Knowledge, rule: Rule) -> NDArray[np.bool_]:
        """Those of which the body holds. The head begins with the key."""
        found = view.solve(rule.body, rule.head.terms[: len(self.keys)])
        return found.index(tuple(range(len(self.keys)))).contains(self.keys)


class Refitted(NamedTuple):
    old: Rule
    """As the model has it, with its origin."""
    new: Rule
    """Its comment, if it has one, begins with a count of rows, and replaces any that does."""
    size: int | None = None
    """How many cases it fires for. None for a rule that only adds up or scales."""


class Refit(NamedTuple):
    rules: Sequence[Refitted]
    summary: str
    """Replaces the note that begins "Learned from"."""


def refit_list(model: SavedModel, view: Knowledge, cases: Labelled) -> Refit:
    """Each rule is estimated on the cases that reach it. One that takes none, or computes its value, stays."""
    rules = view.rules(classified(model.header))
    places = _first_rules(rules, view, cases)
    is_taken = places >= 0
    places, truths = places[is_taken], cases.truths.take(np.flatnonzero(is_taken))
    sizes = np.bincount(places, minlength=len(rules)).tolist()
    if not len(places):
        new, summary = rules, ""
    elif isinstance(truths, Numeric):
        new, summary = _with_means(rules, places, truths.numbers)
    else:
        new, summary = _with_chances(rules, places, truths)
    kept = (
        Refitted(old, replace(old, comment="" if size else "0 rows"), size)
        if not size or isinstance(old.head.terms[-1], Variable)
        else Refitted(old, own, size)
        for old, own, size in zip(rules, new, sizes, strict=True)
    )
    return Refit(list(kept), summary)


def _first_rules(rules: Sequence[Rule], view: Knowledge, cases: Labelled) -> NDArray[np.intp]:
    """For each case, the place of the rule that decides it, or -1."""
    copies, view = numbered(rules, _FIRST), view.view()
    view.add([Directive("ordered", (copies[0].head.predicate,)), *copies])
    fired = view.relation(copies[0].head.predicate)
    index = fired.index(tuple(range(len(cases.keys))))
    found, rows = index.matches(cases.keys)
    places = np.full(cases.keys.shape[1], -1)
    places[found] = np.array(view.dictionary.decode_all(index.columns[-1, rows]), np.intp) - 1
    return places


def _with_means(rules: Sequence[Rule], places: NDArray[np.intp], numbers: Floats) -> tuple[list[Rule], str]:
    values, comments, summary = rule_means(places, numbers, None, len(rules))
    heads = (replace(rule.head, terms=(*rule.head.terms[:-1], v)) for rule, v in zip(rules, values, strict=True))
    return [replace(r, head=head, comment=c) for r, head, c in zip(rules, heads, comments, strict=True)], summary


def _with_chances(rules: Sequence[Rule], places: NDArray[np.intp], truths: Nominal) -> tuple[list[Rule], str]:
    named = classes_of(rules)
    classes = sorted({*named, *truths.narrowed().values}, key=sort_key)
    counts = np.zeros((len(rules), len(classes)))
    np.add.at(counts, (places, truths.recoded(classes)), 1)
    heads = [rule.head.terms[-1] for rule in rules]
    rights = [own[classes.index(head)] if head in classes else 0 for own, head in zip(counts, heads, strict=True)]
    sizes = counts.sum(axis=1).astype(int)
    wrongs = (sizes - rights).astype(int)
    counts[-1, ~counts.any(axis=0)] = 1e-9  # a class that only the rules name still shares what is left
    numbers = stated_chances(smoothed(counts), counts, classes, [each for each in heads if each in classes])
    comments = map(tally_comment, sizes.tolist(), wrongs.tolist())
    new = [replace(rule, numbers=own, comment=c) for rule, own, c in zip(rules, numbers, comments, strict=True)]
    return new, class_summary(int(sizes.sum()), int(wrongs.sum()))
