"""Learn rules that you can read, edit and query, from facts or tables."""

from rulelearn.api import KnowledgeBase, Model, evaluate, learn, load, load_model
from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.knowledge import Answers

__all__ = [
    "Answers",
    "KnowledgeBase",
    "Model",
    "RulelearnError",
    "RulelearnWarning",
    "evaluate",
    "learn",
    "load",
    "load_model",
]
