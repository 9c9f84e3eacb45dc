"""What is to be evaluated, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rulelearn.errors import SettingError
from rulelearn.learners.settings import Setting
from rulelearn.models.model import SavedModel

SEED = Setting(0, "fixes the folds and every learner's random choices", least=0)
_EXCLUDES = {
    "model": (
        "learners",
        "folds",
        "holdout",
        "group",
        "curve",
        "settings",
        "bias",
        "use",
        "ignore",
        "as_of",
        "outcome",
        "split",
        "timeout",
    ),
    "test": ("folds", "holdout", "group", "split"),
    "group": ("split",),
    "folds": ("holdout",),
}


@dataclass(frozen=True)
class Request:
    """What the command line and `rulelearn.evaluate` both ask for."""

    target: str | None = None
    learners: Sequence[str] = ()
    model: SavedModel | None = None
    against: SavedModel | None = None
    folds: int | None = None
    holdout: float | None = None
    test: Sequence[object] = ()
    group: str | None = None
    curve: tuple[str, Sequence[object]] | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    bias: Path | None = None
    use: Sequence[str] = ()
    ignore: Sequence[str] = ()
    as_of: str | None = None
    outcome: Sequence[str] = ()
    split: str | None = None
    seed: int = 0
    timeout: float | None = None

    def conflict(self) -> tuple[str, str] | None:
        """Two fields that are both given, and cannot be."""
        given = {name for name, value in vars(self).items() if value not in (None, (), [], {})}
        return next(((a, b) for a, others in _EXCLUDES.items() for b in others if {a, b} <= given), None)

    def check(self) -> None:
        if conflict := self.conflict():
            raise SettingError(f"{' and '.join(conflict)} cannot be given together")
        if self.split not in (None, "time", "random"):
            raise SettingError(f"split takes time or random, not {self.split}")

    def involves(self, learner: str) -> bool:
        return learner in (*self.learners, *(each.header.learner for each in (self.model, self.against) if each))
