"""A learner's settings are a frozen dataclass whose fields carry their own help and valid values."""

import dataclasses
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.models.model import SavedModel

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
    def written(self) -> str:
        """The default, as `--set` takes it."""
        return str(self.default).lower()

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


class ColumnSetting(Setting):
    """Names a column of the table."""

    @property
    def takes(self) -> str:
        return "a column"


@dataclass(frozen=True)
class ListSetting:
    """Takes a Python list, or text with commas between the items."""

    default: tuple[Any, ...]
    help: str
    item: Setting
    choices: tuple[str, ...] = ()

    @property
    def written(self) -> str:
        return ",".join(map(str, self.default))

    @property
    def takes(self) -> str:
        return f"a list with commas, each {self.item.takes}"

    def read(self, name: str, given: object) -> Any:
        return tuple(self.item.read(f"each item of {name}", _with_arrow(each)) for each in _items(given))


class ModelsSetting(ListSetting):
    """Names model files, which are read here so that a learner knows no file."""

    @property
    def takes(self) -> str:
        return "model files, with commas"

    def read(self, name: str, given: object) -> Any:
        return tuple(self._model(name, each) for each in _items(given))

    def _model(self, name: str, given: object) -> SavedModel:
        if isinstance(given, str | os.PathLike):
            return SavedModel.read(Path(given))
        if isinstance(saved := getattr(given, "_saved", given), SavedModel):  # a Model of the Python interface
            return saved
        raise SettingError(f"{name} takes models or their files, not {given!r}")


def setting(
    default: Choice, help: str, *, least: float = -math.inf, most: float = math.inf, choices: tuple[str, ...] = ()
) -> Choice:
    """A field of a settings class. Both ends of the range are valid."""
    return dataclasses.field(default=default, metadata={"setting": Setting(default, help, least, most, choices)})


def list_setting(
    item: Choice, help: str, *, default: tuple[Choice, ...] = (), least: float = -math.inf
) -> tuple[Choice, ...]:
    """A field that holds any number of values of the type of `item`."""
    described = ListSetting(default, help, Setting(item, help, least))
    return dataclasses.field(default=default, metadata={"setting": described})


def models_setting(help: str) -> tuple[SavedModel, ...]:
    return dataclasses.field(default=(), metadata={"setting": ModelsSetting((), help, Setting("", help))})


def column_setting(default: str, help: str) -> str:
    """A field that names a column, or is empty. A learner is shown only the columns so named, if there are any.

    By then the field holds the name of the attribute, however the user spelt it.
    """
    return dataclasses.field(default=default, metadata={"setting": ColumnSetting(default, help)})


def named_columns(settings: Any) -> dict[str, str]:
    """The columns that some chosen settings name, by setting."""
    names = (name for name, each in describe(type(settings)).items() if isinstance(each, ColumnSetting))
    return {name: column for name in names if (column := getattr(settings, name))}


def describe(settings: type[Any]) -> dict[str, Setting | ListSetting]:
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


def _items(given: object) -> list[object]:
    if isinstance(given, str):
        return [each.strip() for each in given.split(",") if each.strip()]
    return list(given) if isinstance(given, Iterable) else [given]


def _with_arrow(item: object) -> object:
    """In Python an arc may be a pair."""
    return "->".join(map(str, item)) if isinstance(item, tuple | list) and len(item) == 2 else item


def _number(given: object, whole: bool) -> int | float | None:
    if isinstance(given, bool) or not isinstance(given, str | numbers.Real):
        return None
    try:
        number = int(str(given)) if whole else float(given)
        return number if math.isfinite(number) else None
    except (ValueError, OverflowError):
        return None
