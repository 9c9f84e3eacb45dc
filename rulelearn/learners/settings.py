"""A learner's settings are a frozen dataclass whose fields carry their own help and valid values."""

import dataclasses
import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from rulelearn.errors import SettingError, did_you_mean

Choice = TypeVar("Choice", bool, int, float, str)
Settings = TypeVar("Settings")

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """What one setting means and takes. It takes values of its default's type."""

    default: bool | int | float | str
    help: str
    least: float = -math.inf
    most: float = math.inf
    choices: tuple[str, ...] = ()

    @property
    def takes(self) -> str:
        """The valid values, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return f"one of {', '.join(self.choices)}" if self.choices else "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        if self.most < math.inf:
            return f"{kind} from {self.least} to {self.most}"
        return f"{kind} of at least {self.least}" if self.least > -math.inf else kind

    def read(self, name: str, given: object) -> Any:
        """The value that `given`, a Python value or the text of one, stands for."""
        value = self._convert(given)
        if value is None:
            raise SettingError(f"{name} takes {self.takes}, not {given!r}", hint=did_you_mean(str(given), self.choices))
        return value

    def _convert(self, given: object) -> bool | int | float | str | None:
        if isinstance(self.default, bool):
            return _TRUTHS.get(str(given).lower())
        if isinstance(self.default, str):
            return given if isinstance(given, str) and (given in self.choices or not self.choices) else None
        number = _number(given, whole=isinstance(self.default, int))
        return number if number is not None and self.least <= number <= self.most else None


def setting(
    default: Choice, help: str, *, least: float = -math.inf, most: float = math.inf, choices: tuple[str, ...] = ()
) -> Choice:
    """A field of a settings class. Both ends of the range are valid."""
    return dataclasses.field(default=default, metadata={"setting": Setting(default, help, least, most, choices)})


def describe(settings: type[Any]) -> dict[str, Setting]:
    """The settings of a class by name, in the order of its fields."""
    return {field.name: field.metadata["setting"] for field in dataclasses.fields(settings)}


def parse_settings(settings: type[Settings], given: Mapping[str, object], learner: str) -> Settings:
    """An instance of the class, from Python keywords or from the text of `--set KEY=VALUE`."""
    known = describe(settings)
    for name in given:
        if name not in known:
            hint = did_you_mean(name, known) or f"its settings are {', '.join(known) or 'none'}"
            raise SettingError(f"the {learner} learner has no setting {name}", hint=hint)
    return settings(**{name: known[name].read(name, value) for name, value in given.items()})


def _number(given: object, whole: bool) -> int | float | None:
    if isinstance(given, bool) or not isinstance(given, str | numbers.Real):
        return None
    try:
        number = int(str(given)) if whole else float(given)
        return number if math.isfinite(number) else None
    except (ValueError, OverflowError):
        return None
