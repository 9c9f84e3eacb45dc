"""A knowledge base: clauses and tables, and the answers that follow from them."""

from rulelearn.knowledge.answers import Answers
from rulelearn.knowledge.base import Knowledge

__all__ = ["Answers", "Knowledge"]
