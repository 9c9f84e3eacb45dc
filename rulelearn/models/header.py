"""The `:- model(...)` directive that begins a model file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rulelearn.errors import Origin, TaskError, did_you_mean
from rulelearn.knowledge.versions import VERSION, check_version
from rulelearn.language.printer import show
from rulelearn.language.syntax import Datum, Directive, Predicate, Structure
from rulelearn.models.reading import Input, Reading
from rulelearn.sources.cells import Kind
from rulelearn.sources.dates import is_date_format
from rulelearn.sources.marks import DECIMAL_MARKS
from rulelearn.sources.notation import Notation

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
)
_OPENING = ":- model("
_WIDTH = 100

Expected = TypeVar("Expected")


@dataclass(frozen=True)
class TableRecord:
    """How a table was read in training. With no name it stands for a table of any name."""

    name: str | None = None
    key: str | None = None
    columns: tuple[tuple[str, Kind], ...] = ()
    """The header and kind of each column used."""
    missing: tuple[str, ...] = ()
    notations: tuple[tuple[str, Notation], ...] = ()
    """The header of each of those columns that held dates or numbers with marks, and how they were written."""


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

    @property
    def is_of_table(self) -> bool:
        """Whether it gives each row of a table a value."""
        return self.target is not None or (self.reading is not None and self.defines.arity == 2)

    @property
    def arguments(self) -> list[str]:
        """What the arguments of the facts that it derives are called."""
        if self.learner == "associations" and self.defines.arity == 2:
            return ["basket", self.defines.name]
        return [f"arg{place + 1}" for place in range(self.defines.arity)]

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
        return cls(options.text("learner") or "", defines, target, options.table(), others, reading, task == "regress")

    def __str__(self) -> str:
        """The directive, with a line for each topic and long lists wrapped."""
        defines = f"{show(self.defines.name)}/{self.defines.arity}"
        table = self.table
        texts = {"target": self.target, "table": table.name, "key": table.key}
        lines = [
            f"version={VERSION}, learner={show(self.learner)}, defines={defines}" + ", task=regress" * self.regresses,
            ", ".join(f"{name}={show(text)}" for name, text in texts.items() if text is not None),
            _filled("missing=[", [show(each) for each in table.missing], "]"),
            _filled("columns=[", _shown_columns(table), "]"),
        ]
        if self.other_tables:
            shown = (_filled("table(", _shown_table(each), ")") for each in self.other_tables)
            lines.append(_hanging("tables=[", shown) + "]")
        if self.reading:
            lines.append(f"rows={show(self.reading.rows.name)}")
            lines.append(_filled("reads=[", list(map(str, self.reading.inputs)), "]") or "reads=[]")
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
        found = [self._column(each) for each in self.items("columns", Structure)]
        columns = tuple((header, kind) for header, kind, _ in found)
        notations = tuple((header, notation) for header, _, notation in found if notation)
        return TableRecord(self.text("table"), self.text("key"), columns, tuple(self.items("missing", str)), notations)

    def reading(self) -> Reading | None:
        if "rows" not in self.options and "reads" not in self.options:
            return None
        self.required("reads", list, "a list")
        inputs = [Input.parse(each) for each in self.items("reads", Structure)]
        if None in inputs:
            raise self._malformed("reads")
        rows = Predicate(self.required("rows", str, "the name of a unary predicate"), 1)
        return Reading(rows, tuple(dict.fromkeys(filter(None, inputs))))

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

    def _column(self, column: Structure) -> tuple[str, Kind, Notation | None]:
        match column:
            case Structure("nominal", (str(header),)):
                return header, "nominal", None
            case Structure("numeric", (str(header),)):
                return header, "numeric", None
            case Structure("nominal", (str(header), Structure("date_format", (str(form),)))) if is_date_format(form):
                return header, "nominal", Notation(date_format=form)
            case Structure("numeric", (str(header), Structure("decimal", (str(mark),)))) if mark in DECIMAL_MARKS:
                return header, "numeric", Notation(decimal=mark)
        raise self._malformed("columns")

    def _malformed(self, name: str) -> TaskError:
        example = {
            "columns": 'nominal(outlook), numeric("Humidity %")',
            "tables": "table(orders, key(id), numeric(total))",
            "reads": "nominal(outlook), numeric(humidity), flag(windy)",
            "missing": '"NA", "-1"',
        }[name]
        return TaskError(f"cannot read {name}= in this model's header", self.origin, f"write as in {name}=[{example}]")


def _shown_columns(table: TableRecord) -> list[str]:
    notations = {header: _shown_notation(notation) for header, notation in table.notations}
    return [f"{kind}({show(header)}{notations.get(header, '')})" for header, kind in table.columns]


def _shown_notation(notation: Notation) -> str:
    return "".join(f", {name}({show(text)})" for name, text in vars(notation).items() if text)


def _shown_table(table: TableRecord) -> list[str]:
    key = [f"key({show(table.key)})"] if table.key is not None else []
    missing = [f"missing({show(mark)})" for mark in table.missing]
    return [show(table.name or ""), *key, *missing, *_shown_columns(table)]


def _filled(opening: str, items: Sequence[str], closing: str) -> str:
    """As many items on a line as fit, or nothing if there are none."""
    room = _WIDTH - len(_OPENING + opening + "]).")
    lines = list(items[:1])
    for item in items[1:]:
        if len(longer := f"{lines[-1]}, {item}") <= room:
            lines[-1] = longer
        else:
            lines.append(item)
    return _hanging(opening, lines) + closing if lines else ""


def _hanging(opening: str, lines: Iterable[str]) -> str:
    return opening + ",\n".join(lines).replace("\n", "\n" + " " * len(opening))
