"""Learn rules that you can read, edit and query, from facts or tables."""

# Nothing is imported until it is used, not even `typing`: the command line cannot catch Ctrl-C before this has run.
TYPE_CHECKING = False

__all__ = [
    "Answers",
    "KnowledgeBase",
    "Model",
    "Network",
    "RulelearnError",
    "RulelearnWarning",
    "evaluate",
    "learn",
    "learn_probabilities",
    "load",
    "load_model",
    "load_network",
]

if TYPE_CHECKING:
    from rulelearn.api import KnowledgeBase, Model, evaluate, learn, learn_probabilities, load, load_model, load_network
    from rulelearn.errors import RulelearnError, RulelearnWarning
    from rulelearn.knowledge import Answers
    from rulelearn.probability.network import Network
else:
    _OUTSIDE_API = {
        "Answers": "knowledge",
        "Network": "probability.network",
        "RulelearnError": "errors",
        "RulelearnWarning": "errors",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_OUTSIDE_API.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
