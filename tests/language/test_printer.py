from hypothesis import given
from hypothesis import strategies as st

from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.printer import show, show_program
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Directive,
    Negation,
    Operation,
    Predicate,
    Query,
    Rule,
    Structure,
    Variable,
)
from rulelearn.values import LARGEST_INTEGER, SMALLEST_INTEGER, canonical

KEYWORDS = ["not", "is", "mod", "div", "count", "max", "pos", "neg", "query", "evidence", "dynamic", "-", "with"]
TERMS = ["aro(1)", "aro( 1)", "[a, b]", "[]", "abs(1)", "not(a)", "f(X)", "a), p(b)", "'A'(-2.5)", "2", "_", "\x1b"]


def tuples(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


def operations(operands):
    unary = st.builds(Operation, st.sampled_from(["-", "abs", "days"]), st.tuples(operands))
    binary = st.sampled_from(["+", "-", "*", "/", "//", "div", "mod", "min"])
    return unary | st.builds(Operation, binary, st.tuples(operands, operands))


symbols = st.sampled_from(KEYWORDS) | st.sampled_from(TERMS) | st.text(max_size=4)
numbers = st.integers(SMALLEST_INTEGER, LARGEST_INTEGER) | st.floats(allow_nan=False, allow_infinity=False)
values = symbols | numbers.map(canonical)
terms = values | st.sampled_from(["X", "_", "_y", "Émile"]).map(Variable)
expressions = st.recursive(terms, operations, max_leaves=5)
operators = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])
atoms = st.builds(Atom, symbols, tuples(terms)) | st.builds(Atom, symbols, tuples(terms, 1), st.just("pos"))
simple = atoms | st.builds(Negation, atoms) | st.builds(Comparison, expressions, operators, expressions)
aggregates = st.builds(Aggregate, expressions, operators, st.just("max"), tuples(terms, 1), tuples(simple, 1))
bodies = tuples(simple | aggregates, 1)
data = st.recursive(
    values | st.builds(Predicate, symbols, st.integers(0, 9), st.sampled_from(["", "neg"])),
    lambda inner: st.lists(inner, max_size=3) | st.builds(Structure, st.sampled_from(["f", "-"]), tuples(inner, 1)),
    max_leaves=4,
)
attached = st.dictionaries(values, numbers.map(canonical), max_size=3).map(lambda each: tuple(each.items()))
statements = (
    st.builds(Rule, atoms, bodies, comment=st.text(max_size=5), numbers=attached)
    | st.builds(Query, bodies)
    | st.builds(Directive, symbols, tuples(data), st.dictionaries(symbols, data, max_size=2))
)


@given(st.lists(statements, max_size=3))
def test_a_program_reads_back_the_same(program):
    text = show_program(program)
    assert parse_program(text) == program
    assert text.replace("\n", "").isprintable()


@given(simple)
def test_a_literal_reads_back_the_same(literal):
    assert parse_goal(show(literal)).body == (literal,)


@given(symbols, tuples(values, 1))
def test_a_fact_reads_back_the_same(name, row):
    [facts] = parse_program(show(Rule(Atom(name, row))))
    assert facts.predicate == Predicate(name, len(row))
    assert repr(facts.columns) == repr(tuple([value] for value in row))


def test_comments_are_aligned_and_stay_on_their_line():
    rules = [Rule(Atom("a"), comment="one"), Rule(Atom("longer"), comment="two\nthree.")]
    assert show_program(rules) == "a.        % one\nlonger.   % two\\nthree.\n"


def test_a_long_rule_is_wrapped():
    lines = show_program([Rule(Atom("p"), (Atom("condition"),) * 30)]).splitlines()
    assert lines[0] == "p :-"
    assert max(map(len, lines)) <= 100


def test_a_long_sum_takes_a_line_for_each_addend():
    addends = "".join(f"\n        - {each}.125 * (X + 1)" for each in range(8))
    text = f"p(Y) :-\n    q(X),\n    Y = -X{addends}.\n"
    assert show_program(parse_program(text, "<test>")) == text
