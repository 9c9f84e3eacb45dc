"""The predicates that every program has, unless it defines one of the same name and arity.

Their names and meanings are SWI-Prolog's. `engine/builtins` computes them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from rulelearn.language.flattening import CELL
from rulelearn.language.syntax import Predicate

SOLE = "sole"
"""Labels `sole(Name, One, Other, Value)`: Value is One, and it is an error if Other differs."""


class SqlCall(NamedTuple):
    """One way to call a built-in in SQL."""

    signs: str
    """For each argument: `+` is bound, `_` is a blank, and `=` is the formula's value. With none, it is a test."""
    types: str
    """For each argument: a `t`ext, a `s`ymbol, a `n`umber, an `i`nteger or `a`ny."""
    template: str
    """The arguments are `:a`, `:b` and so on."""
    dialect: Literal["duckdb"] | None = None

    @property
    def result_type(self) -> str:
        return self.types[self.signs.index("=")] if "=" in self.signs else ""


@dataclass(frozen=True)
class Builtin:
    name: str
    modes: tuple[str, ...]
    """The ways to call it, a sign for each argument: `+` must be bound, and `?` may be open."""
    summary: str = ""
    parameters: tuple[str, ...] = ()
    meaning: str = ""
    """The name of the built-in that computes it: its own, or that of its twin."""
    sql: tuple[SqlCall, ...] = ()
    prolog: str = ""
    """A goal over the parameters, if SWI-Prolog's own would not do: there a string is no atom, nor is 2.0 2."""

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.modes[0]))

    @property
    def signature(self) -> str:
        """
        >>> BUILTINS[Predicate("member", 2)].signature, BUILTINS[Predicate("@<", 2)].signature
        ('member(X, List)', 'X @< Y')
        """
        if not self.parameters:
            return self.name
        if self.name[0].isalpha():
            return f"{self.name}({', '.join(self.parameters)})"
        return f" {self.name} ".join(self.parameters)

    def allows(self, key_columns: tuple[int, ...]) -> bool:
        return any(inputs.issubset(key_columns) for inputs in self._inputs)

    @cached_property
    def _inputs(self) -> list[set[int]]:
        return [{column for column, sign in enumerate(mode) if sign == "+"} for mode in self.modes]


def _row(names: str, parameters: str, modes: str, summary: str, *sql: SqlCall, prolog: str = "") -> list[Builtin]:
    """Any name after the first is a twin."""
    twins = names.split()
    return [
        Builtin(each, tuple(modes.split()), summary, tuple(parameters.split()), twins[0], sql, prolog) for each in twins
    ]


def _type_test(wanted: str, template: str = ":a IS NOT NULL") -> SqlCall:
    return SqlCall("+", wanted, template)


def _number(goal: str, result: str) -> str:
    """A Prolog goal that binds V, and then gives the result that number in its one form."""
    return f"{goal}, rl_is({result}, V + 0)"


def _substring(text: str, before: str, length: str) -> str:
    """NULL unless it lies within the text."""
    is_within = f"{before} >= 0 AND {length} >= 0 AND {before} <= LENGTH({text}) - ({length})"
    return f"CASE WHEN {is_within} THEN SUBSTRING({text}, CAST({before} AS INT) + 1, CAST(ABS({length}) AS INT)) END"


_SIZE = "CAST(LENGTH(:a) AS BIGINT)"
_SUB_ATOM = (
    SqlCall("+___+", "tiiit", "STR_POSITION(:a, :e) > 0"),
    SqlCall("+__++", "tiiit", _substring(":a", f"{_SIZE} - :d - LENGTH(:e)", "LENGTH(:e)") + " = :e"),
    SqlCall("++__+", "tiiit", _substring(":a", ":b", "LENGTH(:e)") + " = :e"),
    SqlCall("+++_=", "tiiit", _substring(":a", ":b", ":c")),
    SqlCall("++_+=", "tiiit", _substring(":a", ":b", f"{_SIZE} - :b - :d")),
    SqlCall("+_++=", "tiiit", _substring(":a", f"{_SIZE} - :c - :d", ":c")),
)
_FRONT = _substring(":c", "0", "LENGTH(:c) - LENGTH(:b)")
_CONCAT = (
    SqlCall("++=", "ttt", ":a || :b"),
    SqlCall("+=+", "ttt", "CASE WHEN SUBSTRING(:c, 1, LENGTH(:a)) = :a THEN SUBSTRING(:c, LENGTH(:a) + 1) END"),
    SqlCall("=++", "ttt", f"CASE WHEN {_FRONT} || :b = :c THEN {_FRONT} END"),
)
_DATE = (
    "( Date = date(Y, M, D) -> Fields = [Y, M, D], rl_is(_, days(Y, M, D)) ; rl_key(Date, K), rl_date(K, Fields, _) )"
)

TOPICS: dict[str, list[list[Builtin]]] = {
    "Lists": [
        _row("member memberchk", "X List", "?+", "X is an item of the list."),
        _row("append", "Front Back List", "++? ??+", "The list is Front and then Back."),
        _row("append", "Lists List", "+?", "The lists, one after another."),
        _row("length", "List N", "+?", "The number of items."),
        _row("reverse", "List Reversed", "+? ?+", "The items from last to first."),
        _row("nth0", "I List X", "?+?", "X is at place I, counted from 0."),
        _row("nth1", "I List X", "?+?", "X is at place I, counted from 1."),
        _row("nth0", "I List X Rest", "?+?? ??++", "The same from 0, with the other items."),
        _row("nth1", "I List X Rest", "?+?? ??++", "The same from 1, with the other items."),
        _row("last", "List X", "+?", "The last item."),
        _row("nextto", "X Y List", "??+", "Y comes right after X."),
        _row("prefix", "Front List", "?+", "The list starts with Front."),
        _row("same_length", "List Other", "++", "They have as many items."),
        _row("select", "X List Rest", "?+? +?+", "Rest is the list without one X."),
        _row("select", "X List Y Other", "?++? +??+", "Other is the list with one X replaced by Y."),
        _row("selectchk", "X List Rest", "++?", "Rest is the list without its first X."),
        _row("delete", "List X Rest", "++?", "Rest is the list without any X."),
        _row("permutation", "List Other", "+? ?+", "The same items in any order."),
        _row("flatten", "Nested List", "+?", "The items of lists within lists."),
        _row("numlist", "Low High List", "++?", "The integers from Low to High."),
        _row(
            "sum_list sumlist",
            "List Sum",
            "+?",
            "The sum of a list of numbers.",
            prolog=_number("maplist(number, List), sum_list(List, V)", "Sum"),
        ),
        _row(
            "max_list",
            "List Max",
            "+?",
            "The greatest of a list of numbers.",
            prolog="maplist(number, List), max_list(List, Max)",
        ),
        _row(
            "min_list",
            "List Min",
            "+?",
            "The least of a list of numbers.",
            prolog="maplist(number, List), min_list(List, Min)",
        ),
        _row("clumped", "List Pairs", "+?", "Each run of equal items, as Item-Count."),
        _row("pairs_keys_values", "Pairs Keys Values", "+?? ?++", "The two sides of a list of Key-Value."),
        _row("pairs_keys", "Pairs Keys", "+?", "The keys of a list of Key-Value."),
        _row("pairs_values", "Pairs Values", "+?", "The values of a list of Key-Value."),
    ],
    "Lists as sets": [
        _row("list_to_set", "List Set", "+?", "The first of each item, in order."),
        _row("is_set", "List", "+", "No item repeats."),
        _row("subset", "Part List", "++", "Each item of Part is in the list."),
        _row("subtract", "List Other Rest", "++?", "The items that Other lacks."),
        _row("intersection", "List Other Both", "++?", "The items that Other has too."),
        _row("union", "List Other Either", "++?", "The items that Other lacks, and then Other."),
    ],
    "Order": [
        _row("compare", "Order X Y", "?++", "Order is '<', '=' or '>', in the standard order."),
        _row("@<", "X Y", "++", "X comes before Y."),
        _row("@=<", "X Y", "++", "X does not come after Y."),
        _row("@>", "X Y", "++", "X comes after Y."),
        _row("@>=", "X Y", "++", "X does not come before Y."),
        _row("msort", "List Sorted", "+?", "Sorts, and keeps repeats."),
        _row("sort list_to_ord_set", "List Sorted", "+?", "Sorts, and drops repeats."),
        _row("sort", "Key Order List Sorted", "+++?", "By argument Key, or 0 for all. '@<' and '@>' drop repeats."),
        _row("keysort", "Pairs Sorted", "+?", "Sorts a list of Key-Value by key alone."),
        _row("max_member", "Max List", "?+", "The item that sorts last."),
        _row("min_member", "Min List", "?+", "The item that sorts first."),
    ],
    "Control": [
        [Builtin("true", ("",), "Always holds.", meaning="true", sql=(SqlCall("", "", "TRUE"),))],
        [
            Builtin(name, ("",), "Never holds.", meaning="fail", sql=(SqlCall("", "", "FALSE"),))
            for name in ("fail", "false")
        ],
    ],
    "Integers": [
        _row(
            "between",
            "Low High X",
            "++?",
            "X is an integer from Low to High. High may be inf if X is bound.",
            SqlCall("+++", "iii", ":c BETWEEN :a AND :b"),
        ),
        _row(
            "succ",
            "X Y",
            "+? ?+",
            "Y is X + 1, and neither is negative.",
            SqlCall("+=", "ii", "CASE WHEN :a >= 0 THEN CAST(:a AS BIGINT) + 1 END"),
            SqlCall("=+", "ii", "CASE WHEN :b > 0 THEN :b - 1 END"),
        ),
        _row(
            "plus",
            "X Y Sum",
            "++? +?+ ?++",
            "Sum is X + Y.",
            SqlCall("++=", "nnn", "CAST(1 AS BIGINT) * :a + :b"),
            SqlCall("+=+", "nnn", "CAST(1 AS BIGINT) * :c - :a"),
            SqlCall("=++", "nnn", "CAST(1 AS BIGINT) * :c - :b"),
            prolog="( var(X) -> rl_is(X, Sum - Y) ; var(Y) -> rl_is(Y, Sum - X) ; rl_is(Sum, X + Y) )",
        ),
    ],
    "Types and terms": [
        _row("number", "X", "+", "X is a number.", _type_test("n")),
        _row("integer", "X", "+", "X is a whole number, as 2.0 is.", _type_test("i")),
        _row(
            "float",
            "X",
            "+",
            "X is a number but no integer.",
            _type_test("n", ":a <> FLOOR(:a) OR ABS(CAST(:a AS DOUBLE)) > 9.223372036854776e18"),
        ),
        _row("atom string", "X", "+", "X is a symbol.", _type_test("s")),
        _row("atomic", "X", "+", "X is a symbol, a number or [].", _type_test("a")),
        _row("compound", "X", "+", "X has arguments, as a list with items does."),
        _row("callable", "X", "+", "X is a symbol or a compound term.", _type_test("s")),
        _row("is_list", "X", "+", "X is a list that ends in []."),
        _row("ground nonvar", "X", "+", "Always holds, as every value is ground.", _type_test("a")),
        _row("var", "X", "+", "Never holds.", _type_test("a", "FALSE")),
        _row("functor", "Term Name Arity", "+??", "The name of a term, and its number of arguments."),
        _row("arg", "I Term X", "?+?", "X is argument I, counted from 1."),
        _row("=..", "Term List", "+? ?+", "The list is the term's name and then its arguments."),
    ],
    "Text": [
        _row(
            "atom_length string_length", "Text N", "+?", "The number of characters.", SqlCall("+=", "ti", "LENGTH(:a)")
        ),
        _row("upcase_atom string_upper", "Text Upper", "+?", "In upper case.", SqlCall("+=", "tt", "UPPER(:a)")),
        _row("downcase_atom string_lower", "Text Lower", "+?", "In lower case.", SqlCall("+=", "tt", "LOWER(:a)")),
        _row("atom_concat string_concat", "Front Back Text", "++? ??+", "The text is Front and then Back.", *_CONCAT),
        _row("atomic_list_concat", "Parts Text", "+?", "Joins the parts."),
        _row("atomic_list_concat", "Parts Separator Text", "++? ?++", "Joins with a separator, or splits at it."),
        _row(
            "split_string",
            "Text Separators Pad Parts",
            "+++?",
            "Splits at each of some characters, and strips Pad.",
            prolog="split_string(Text, Separators, Pad, V), maplist(atom_string, Ws, V), Parts = Ws",
        ),
        _row(
            "sub_atom sub_string",
            "Text Before Length After Part",
            "+????",
            "A part, with the characters around it.",
            *_SUB_ATOM,
        ),
        _row("atom_chars string_chars", "Text Characters", "+? ?+", "A text and its characters."),
        _row("atom_codes string_codes", "Text Codes", "+? ?+", "A text and its Unicode code points."),
        _row("char_code", "Character Code", "+? ?+", "A character and its code point."),
        _row(
            "atom_string string_to_atom",
            "Text Same",
            "+? ?+",
            "The same text, as a symbol.",
            SqlCall("+=", "tt", ":a"),
            prolog="( var(Text) -> atom_concat(Same, '', Text) ; atom_concat(Text, '', Same) )",
        ),
        _row(
            "atom_number",
            "Text N",
            "+? ?+",
            "The number that a text spells, if any.",
            prolog="( var(Text) -> number(N), atom_concat(N, '', Text) ; atom_concat(Text, '', A), "
            + _number("atom_number(A, V)", "N")
            + " )",
        ),
        _row(
            "number_string",
            "N Text",
            "+? ?+",
            "The same, where blanks may surround it.",
            prolog="( var(Text) -> number(N), atom_concat(N, '', Text) ; split_string(Text, '', ' \\t\\n', [S]), "
            + _number("number_string(V, S)", "N")
            + " )",
        ),
        _row(
            "number_chars",
            "N Characters",
            "+? ?+",
            "A number and its characters.",
            prolog="( var(Characters) -> number_chars(N, Characters) ; "
            + _number("number_chars(V, Characters)", "N")
            + " )",
        ),
        _row(
            "number_codes",
            "N Codes",
            "+? ?+",
            "A number and its code points.",
            prolog="( var(Codes) -> number_codes(N, Codes) ; " + _number("number_codes(V, Codes)", "N") + " )",
        ),
        _row(
            "re_match",
            "Pattern Text",
            "++",
            "A regular expression matches somewhere in the text.",
            SqlCall("++", "tt", "REGEXP_MATCHES(:b, :a)", "duckdb"),
            prolog="atom_string(Text, S), re_match(Pattern, S)",
        ),
    ],
    "Dates": [
        _row(
            "parse_time",
            "Date Seconds",
            "+?",
            "The seconds from 1970 to a date in ISO 8601.",
            prolog=_number("rl_key(Date, K), rl_date(K, _, V)", "Seconds"),
        ),
        _row(
            "date_time_value",
            "Key Date X",
            "?+?",
            "The year, month, day, hour, minute or second of a date.",
            prolog=f"{_DATE}, nth1(I, [year, month, day, hour, minute, second], Key), "
            "nth1(I, Fields, V), X is truncate(V)",
        ),
        _row(
            "day_of_the_week",
            "Date Day",
            "+?",
            "Monday is 1.",
            prolog=f"{_DATE}, Fields = [Y, M, D|_], day_of_the_week(date(Y, M, D), Day)",
        ),
    ],
}

BUILTINS = {each.predicate: each for rows in TOPICS.values() for row in rows for each in row}

IN_WRITTEN_ORDER = frozenset(each.predicate for row in TOPICS["Text"] for each in row) | {
    Predicate("between", 3),
    Predicate("permutation", 2),
}
"""Where they can, these wait for the literals that are written before them, and so have what Prolog would bind.

`atom_concat(user, N, user7)` holds of a bound 7, but gives an open N the symbol "7". And a range is quick to test,
however long it is.
"""


def builtin(predicate: Predicate) -> Builtin | None:
    """A cell is one too: it is opened if the whole is bound, and built if all its parts are."""
    if predicate.label == CELL:
        return Builtin(predicate.name, ("+" + "?" * (predicate.arity - 1), "?" + "+" * (predicate.arity - 1)))
    if predicate.label == SOLE:
        return Builtin(predicate.name, ("+++?",))
    return BUILTINS.get(predicate)
