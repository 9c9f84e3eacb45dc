"""The `:- model(...)` directive that begins a model file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rulelearn.errors import Origin, TaskError, did_you_mean
from rulelearn.knowledge.versions import VERSION, check_version
from rulelearn.language.syntax import Datum, Directive, Predicate, Statement, Structure
from rulelearn.models.columns import column_pieces, parse_column
from rulelearn.models.fingerprint import Fingerprint
from rulelearn.models.reading import Input, Reading
from rulelearn.sources.notation import Notation
from rulelearn.spelling import spell

_OPTIONS = (
    "version",
    "learner",
    "defines",
    "target",
    "table",
    "key",
    "missing",
    "columns",
    "tables",
    "task",
    "rows",
    "reads",
    "history",
    "fingerprint",
)
_OPENING = ":- model("
_WIDTH = 100

Expected = TypeVar("Expected")


@dataclass(frozen=True)
class TableRecord:
    """How a table was read in training. With no name it stands for a table of any name."""

    name: str | None = None
    key: str | None = None
    columns: tuple[tuple[str, Notation], ...] = ()
    """The header of each column used, and how it was written."""
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class Header:
    learner: str
    defines: Predicate
    target: str | None = None
    """The header of the column that is predicted. A relational model has none."""
    table: TableRecord = TableRecord()
    """The table of that column."""
    other_tables: tuple[TableRecord, ...] = ()
    reading: Reading | None = None
    """Only for a model that its learner's code computes."""
    regresses: bool = False
    """Whether it predicts a quantity, and so is scored by how far off it is."""
    fingerprint: Fingerprint | None = None
    """Of the cases that it was learned from."""
    history: tuple[str, ...] = ()
    """The tables, and as `table.column` the outcomes, whose earlier rows it reads."""

    @property
    def is_of_table(self) -> bool:
        """Whether it gives each row of a table a value."""
        return self.target is not None or (self.reading is not None and self.defines.arity == 2)

    @property
    def is_of_links(self) -> bool:
        """Whether its rules are weighed together to rank the missing facts of a graph."""
        return self.learner == "links"

    @property
    def arguments(self) -> list[str]:
        """What the arguments of the facts that it derives are called."""
        if self.learner == "associations" and self.defines.arity == 2:
            return ["basket", self.defines.name]
        if self.is_of_links:
            return ["relation", "subject", "object"]
        return [f"arg{place + 1}" for place in range(self.defines.arity)]

    @classmethod
    def of(cls, statements: Sequence[Statement]) -> "Header":
        """That of a model."""
        assert isinstance(statements[0], Directive)
        return cls.from_directive(statements[0])

    @classmethod
    def from_directive(cls, directive: Directive) -> "Header":
        options = _Options(directive.options, directive.origin)
        check_version(options.required("version", int, "a number"), directive.origin)
        if directive.arguments:
            raise TaskError("a model's header takes only options, each as name=value", directive.origin)
        for name in directive.options:
            if name not in _OPTIONS:
                raise TaskError(f"a model has no option {name}", directive.origin, did_you_mean(name, _OPTIONS))
        defines, target = options.required("defines", Predicate, "name/arity"), options.text("target")
        if target is not None and defines.arity != 2:
            raise TaskError(f"the model of a column defines a row's value, so not {defines}", directive.origin)
        others = tuple(options.nested(each).table() for each in options.items("tables", Structure))
        if (reading := options.reading()) and defines.arity not in (1, 2):
            raise TaskError(f"a model with reads= defines a row's value, so not {defines}", directive.origin)
        if (task := options.text("task")) not in (None, "classify", "regress"):
            raise TaskError(f"a model's task is classify or regress, not {task}", directive.origin)
        learner, table = options.text("learner") or "", options.table()
        history = tuple(options.items("history", str))
        return cls(learner, defines, target, table, others, reading, task == "regress", options.fingerprint(), history)

    def __str__(self) -> str:
        """The directive, with a line for each topic and long lists wrapped."""
        defines = f"{spell(self.defines.name)}/{self.defines.arity}"
        table, learner = self.table, f"learner={spell(self.learner)}, " if self.learner else ""
        texts = {"target": self.target, "table": table.name, "key": table.key}
        lines = [
            f"version={VERSION}, {learner}defines={defines}" + (", task=regress" if self.regresses else ""),
            ", ".join(f"{name}={spell(text)}" for name, text in texts.items() if text is not None),
            _filled("missing=[", [spell(each) for each in table.missing], "]"),
            _filled("columns=[", _shown_columns(table, len("columns=[        ")), "]"),
        ]
        if self.other_tables:
            shown = (_filled("table(", _shown_table(each), ")") for each in self.other_tables)
            lines.append(_hanging("tables=[", shown) + "]")
        if self.reading:
            lines.append(f"rows={spell(self.reading.rows.name)}")
            lines.append(_filled("reads=[", list(map(str, self.reading.inputs)), "]") or "reads=[]")
        lines.append(_filled("history=[", [spell(each) for each in self.history], "]"))
        if self.fingerprint:
            lines.append(f'fingerprint="{self.fingerprint}"')
        return _hanging(_OPENING, filter(None, lines)) + ")."


@dataclass(frozen=True)
class _Options:
    """Options of a header that a person may have edited, so each is checked as it is taken."""

    options: dict[str, Datum]
    origin: Origin | None

    def required(self, name: str, expected: type[Expected], description: str) -> Expected:
        if not isinstance(value := self.options.get(name), expected):
            raise TaskError(f"a model's header needs {name}= with {description}", self.origin)
        return value

    def text(self, name: str) -> str | None:
        return self.required(name, str, "a name or a text in quotes") if name in self.options else None

    def items(self, name: str, expected: type[Expected]) -> list[Expected]:
        items = self.required(name, list, "a list") if name in self.options else []
        if not all(isinstance(each, expected) for each in items):
            raise self._malformed(name)
        return items

    def table(self) -> TableRecord:
        columns = [parse_column(each) for each in self.items("columns", Structure)]
        if None in columns:
            raise self._malformed("columns")
        missing = tuple(self.items("missing", str))
        return TableRecord(self.text("table"), self.text("key"), tuple(filter(None, columns)), missing)

    def reading(self) -> Reading | None:
        if "rows" not in self.options and "reads" not in self.options:
            return None
        self.required("reads", list, "a list")
        inputs = [Input.parse(each) for each in self.items("reads", Structure)]
        if None in inputs:
            raise self._malformed("reads")
        rows = Predicate(self.required("rows", str, "the name of a unary predicate"), 1)
        return Reading(rows, tuple(dict.fromkeys(filter(None, inputs))))

    def fingerprint(self) -> Fingerprint | None:
        if "fingerprint" not in self.options:
            return None
        if found := Fingerprint.parse(str(self.options["fingerprint"])):
            return found
        hint = "delete it: it only tells `evaluate` and `report` which data the model was learned from"
        raise TaskError("cannot read fingerprint= in this model's header", self.origin, hint)

    def nested(self, table: Structure) -> "_Options":
        """`table(orders, key(id), missing("NA"), numeric(total))`, as the options that say the same."""
        if table.name != "table" or not table.arguments:
            raise self._malformed("tables")
        missing: list[Datum] = []
        columns: list[Datum] = []
        options: dict[str, Datum] = {"table": table.arguments[0], "missing": missing, "columns": columns}
        for part in table.arguments[1:]:
            match part:
                case Structure("key", (header,)):
                    options["key"] = header
                case Structure("missing", marks):
                    missing.extend(marks)
                case _:
                    columns.append(part)
        return _Options(options, self.origin)

    def _malformed(self, name: str) -> TaskError:
        example = {
            "columns": 'nominal(outlook), numeric("Humidity %")',
            "tables": "table(orders, key(id), numeric(total))",
            "reads": "nominal(outlook), numeric(humidity), flag(windy)",
            "missing": '"NA", "-1"',
        }[name]
        return TaskError(f"cannot read {name}= in this model's header", self.origin, f"write as in {name}=[{example}]")


def _shown_columns(table: TableRecord, indent: int) -> list[str]:
    """An entry that lists values is wrapped within itself."""
    room = _WIDTH - len(_OPENING) - indent - len("]).")
    return [",\n        ".join(_lines(column_pieces(*each), room)) for each in table.columns]


def _shown_table(table: TableRecord) -> list[str]:
    key = [f"key({spell(table.key)})"] if table.key is not None else []
    missing = [f"missing({spell(mark)})" for mark in table.missing]
    return [spell(table.name or ""), *key, *missing, *_shown_columns(table, len("tables=[table(        "))]


def _filled(opening: str, items: Sequence[str], closing: str) -> str:
    """As many items on a line as fit, or nothing if there are none."""
    lines = _lines(items, _WIDTH - len(_OPENING + opening + "])."))
    return _hanging(opening, lines) + closing if lines else ""


def _lines(items: Sequence[str], room: int) -> list[str]:
    lines = list(items[:1])
    for item in items[1:]:
        if len(longer := f"{lines[-1]}, {item}") <= room:
            lines[-1] = longer
        else:
            lines.append(item)
    return lines


def _hanging(opening: str, lines: Iterable[str]) -> str:
    return opening + ",\n".join(lines).replace("\n", "\n" + " " * len(opening))
