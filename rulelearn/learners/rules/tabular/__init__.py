"""The `rules` learner on a table: an ordered list of rules that ends in a default."""

from rulelearn.learners.rules.tabular.rule_list import fit_table

__all__ = ["fit_table"]
