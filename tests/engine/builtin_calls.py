"""Calls of every built-in and every function, in text that both rulelearn and SWI-Prolog read."""

from itertools import product

from rulelearn.language.builtins import BUILTINS
from rulelearn.language.functions import NAMED, OPERATORS

_LISTS = ["[]", "[a]", "[b, a]", "[a, b, a]", "[2, 1, 2.5]"]
_MIXED = ["[b, f(10), 2, [], 'B', f(9), [1], g(a, b), -1.5, b, [1, 0], e(z), é]"]
_PAIRS = ["[]", "['-'(b, 1), '-'(a, 2), '-'(b, 0), '-'(a, 2)]", "[a]"]
_TEXTS = ["''", "a", "ab", "'Ab cab'", "12", "-2.5", "1.0e-7", "'Éß東'", "f(x)"]
_NUMERALS = ["'12'", "'-007'", "'+3'", "'0x1A'", "'1.5e3'", "'2.5'", "'1.'", "a", "''"]
_ANY = ["a", "1", "2.5", "[]", "[a]", "[a|b]", "f(a, 1)", "f(b)"]
_INTEGERS = ["-1", "0", "1", "3"]
_ITEMS = ["a", "b", "2"]
_CHARACTERS = ["[]", "[a, 'É']", "['1', '2']", "['-', '2', '.', '5']"]
_CODES = ["[]", "[97, 201]", "[49, 50]"]
_DAYS = ["date(2024, 2, 29)", "date(1969, 12, 28)"]

_ARGUMENTS = {
    "member/2": [_ITEMS, [*_LISTS, "a"]],
    "nextto/3": [_ITEMS, _ITEMS, _LISTS],
    "append/3 subtract/3 intersection/3 union/3 prefix/2 same_length/2 subset/2": [_LISTS] * 3,
    "reverse/2 permutation/2 list_to_set/2 is_set/1 clumped/2": [_LISTS] * 2,
    "append/2 flatten/2": [["[]", "[[a], [], [b, a]]", "[[[a], b], [a]]"], _LISTS],
    "length/2 sum_list/2 max_list/2 min_list/2": [["[]", "[1]", "[2, 1, -2.5]", "[0.5, 2.25]"], _INTEGERS],
    "nth0/3 nth1/3": [_INTEGERS, _LISTS, _ITEMS],
    "nth0/4 nth1/4": [_INTEGERS[1:], _LISTS[:4], _ITEMS[:2], _LISTS[:3]],
    "last/2": [_LISTS, _ITEMS],
    "select/3 selectchk/3": [_ITEMS, _LISTS, _LISTS],
    "select/4": [_ITEMS[:2], _LISTS[:4], _ITEMS[:2], ["[b]", "[a, a]", "[a, a, a]"]],
    "delete/3": [_LISTS, _ITEMS, _LISTS],
    "numlist/3": [_INTEGERS, _INTEGERS, ["[0, 1]"]],
    "pairs_keys_values/3": [_PAIRS, _LISTS, _LISTS],
    "pairs_keys/2 pairs_values/2 keysort/2": [_PAIRS, ["[]"]],
    "compare/3": [["'<'", "'='"], _ANY, _ANY],
    "@</2 @=</2 @>/2 @>=/2": [_ANY, _ANY],
    "msort/2 sort/2": [_LISTS + _MIXED, _LISTS],
    "sort/4": [["0", "1", "2"], ["'@<'", "'@=<'", "'@>'", "'@>='"], _PAIRS + _MIXED, ["[]"]],
    "max_member/2 min_member/2": [_ITEMS, _LISTS + _MIXED],
    "between/3 succ/2 plus/3": [[*_INTEGERS, "a"]] * 3,
    "number/1 integer/1 float/1 atom/1 atomic/1 compound/1 callable/1 is_list/1 ground/1 var/1": [_ANY],
    "functor/3": [_ANY, ["f", "a"], ["0", "2"]],
    "arg/3": [_INTEGERS, _ANY, _ITEMS],
    "=../2": [_ANY, ["[f, a, 1]", "[a]", "[1]", "[1, a]", "[]"]],
    "atom_length/2": [_TEXTS, _INTEGERS[1:]],
    "upcase_atom/2 downcase_atom/2": [_TEXTS[:-1], ["'AB'", "ab"]],
    "atom_concat/3": [["''", "a", "1"], ["''", "b", "2"], _TEXTS],
    "atomic_list_concat/2": [[*_LISTS, "[f(x)]"], ["ba", "''"]],
    "atomic_list_concat/3": [_LISTS, ["''", "a", "', '"], ["''", "'b, a'", "abaa"]],
    "split_string/4": [["''", "' a, b ,,c '", "'/a//b/'", "' '"], ["''", "','", "'/ '"], ["''", "' '", "'/ '"], ["[]"]],
    "sub_atom/5": [["''", "abaab", "121"], ["0", "1", "9"], ["0", "2"], ["0", "2"], ["''", "ab", "1"]],
    "atom_chars/2": [_TEXTS[:-1], _CHARACTERS],
    "atom_codes/2": [_TEXTS[:-1], _CODES],
    "char_code/2": [["a", "'東'", "ab"], ["97", "26481"]],
    "atom_string/2": [_TEXTS[:-1], ["ab", "'12'"]],
    "atom_number/2": [[*_NUMERALS, "' 4'"], ["12", "-2.5"]],
    "number_string/2": [["12", "-2.5"], _NUMERALS],
    "number_chars/2": [["12", "-2.5"], _CHARACTERS],
    "number_codes/2": [["12", "-2.5"], _CODES],
    "re_match/2": [["'^a'", "'b$'", "'[0-9]+'", "'/'('^ab ', i)", "'^...$'"], [*_TEXTS[:4], "'12'", "'Éß東'"]],
    "parse_time/2": [["'2024-02-29'", "'2024-02-29T06:00:30'", "soon"], ["0"]],
    "date_time_value/3": [["year", "day"], _DAYS, ["29"]],
    "day_of_the_week/2": [_DAYS, ["4"]],
}
CHOICES = {name: choices for names, choices in _ARGUMENTS.items() for name in names.split()}

NUMBERS = ["-7", "-2.5", "-1", "0", "0.49999999999999994", "0.5", "1", "2", "3"]
OPERATIONS = [each for each in (*OPERATORS, *NAMED) if "D" not in each.parameters]


def calls():
    """A name and arguments, with each choice of bound ones that the modes allow. Twins share their solver."""
    for predicate, builtin in BUILTINS.items():
        if builtin.meaning == builtin.name and predicate.arity:
            choices = CHOICES[f"{predicate.name}/{predicate.arity}"]
            for row in product(*([*values, "ABCDE"[at]] for at, values in enumerate(choices[: predicate.arity]))):
                if builtin.allows(tuple(at for at, each in enumerate(row) if each != "ABCDE"[at])):
                    yield builtin.name, row
