"""Negated heads. Where `\\+sick` holds, no clause makes `sick` hold, so each such clause gains a guard."""

from dataclasses import replace

from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import DENIED, Literal, Negation, Rule, atoms


def guarded(rule: Rule) -> Rule:
    if any(map(_is_guard, rule.body)):
        return rule
    [head] = atoms(*with_named_blanks([rule.head]))
    return replace(rule, head=head, body=(*rule.body, Negation(replace(head, label=DENIED))))


def unguarded(rule: Rule) -> Rule:
    """As it was written."""
    return replace(rule, body=rule.body[:-1]) if rule.body and _is_guard(rule.body[-1]) else rule


def _is_guard(literal: Literal) -> bool:
    return isinstance(literal, Negation) and literal.atom.label == DENIED
