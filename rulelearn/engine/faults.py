"""What can go wrong while a rule runs, said in terms of that rule."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rulelearn.core.dictionary import Dictionary
from rulelearn.engine.arithmetic import MismatchError, UndefinedError
from rulelearn.errors import EvaluationError, LimitError, Origin, warn
from rulelearn.language.syntax import CONTROL, Rule

GOAL = ""
"""The name of the head that a goal is given, to be evaluated as a rule."""


@dataclass(frozen=True)
class Reporter:
    rule: Rule
    """As the user wrote it, whatever was made of it since."""
    dictionary: Dictionary
    warned: set[Rule]
    is_learned: bool
    """A learned rule is meant to fail on a cell of the wrong kind, such as `pending` among amounts."""

    @property
    def subject(self) -> str:
        if self.rule.head.label == CONTROL:
            return "this clause"
        return "the goal" if self.rule.head.name == GOAL else f"a rule for {self.rule.head.predicate}"

    @property
    def has_warned(self) -> bool:
        return self.rule in self.warned

    def would_report(self, fault: type) -> bool:
        """Whether a fault of this class is still worth a word."""
        return fault is OverflowError or not (self.has_warned or (self.is_learned and fault is MismatchError))

    @contextmanager
    def reporting(self, origin: Origin | None) -> Iterator[None]:
        """Turns an undefined result into the rule's one warning, and an overflow into an error."""
        try:
            yield
        except UndefinedError as error:
            if self.would_report(type(error)):
                warn(f"in {self.subject}, {error}", origin or self.rule.origin, "such bindings are left out")
                self.warned.add(self.rule)
        except OverflowError as error:
            message = f"overflow in {self.subject}: {error} is too large"
            raise EvaluationError(message, origin or self.rule.origin, "integers are exact to 64 bits") from None

    def out_of_memory(self) -> LimitError:
        hint = "bind more arguments, look for a missing join, or raise --max-memory"
        return LimitError(f"{self.subject} needs more memory than the limit allows", self.rule.origin, hint)
