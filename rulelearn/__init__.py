"""Learn rules that you can read, edit and query, from facts or tables."""

from typing import TYPE_CHECKING

from rulelearn.api import KnowledgeBase, Model, evaluate, learn, load, load_model, load_network
from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.knowledge import Answers

if TYPE_CHECKING:
    from rulelearn.probability.network import Network

__all__ = [
    "Answers",
    "KnowledgeBase",
    "Model",
    "Network",
    "RulelearnError",
    "RulelearnWarning",
    "evaluate",
    "learn",
    "load",
    "load_model",
    "load_network",
]

if not TYPE_CHECKING:  # where it would hide a misspelt name from a type checker

    def __getattr__(name: str) -> type:
        """`Network` is imported on first use, so that a plain query does not wait for it."""
        if name != "Network":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from rulelearn.probability.network import Network

        return Network
