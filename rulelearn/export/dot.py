"""A model as a Graphviz graph, drawn from its rules as they stand."""

from collections.abc import Iterator, Sequence

from rulelearn.export.diagram import Decision, Outcome, Step, breadth_first, diagram
from rulelearn.export.questions import questions
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Directive, Facts, Predicate, Rule, Statement, Variable
from rulelearn.language.words import snake_case
from rulelearn.models.model import SavedModel
from rulelearn.spelling import printable

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_LONGEST_LINE = 1000


def to_dot(model: SavedModel) -> Iterator[str]:
    """An ordered list about rows becomes a decision diagram. All other clauses are listed in a note."""
    statements = model.statements[1:]
    defines = model.header.defines
    own = [each for each in statements if _defined(each) == defines]
    yield f"digraph model {{\n  label={quoted(str(defines))};\n  labelloc=t;\n"
    if (rules := row_rules(own)) and defines in _ordered(statements):
        others = [each for each in statements if _defined(each) not in (None, defines)]
        yield from _steps(_first_step(model, rules, {_defined(each) for each in others}))
        statements = [each for each in statements if _defined(each) != defines and _ordered([each]) != {defines}]
    if lines := [line for each in statements for line in show(each).splitlines()]:
        yield f"  clauses [shape=note, label={quoted(*lines, ending='l')}];\n"
    yield "}\n"


def _defined(statement: Statement) -> Predicate | None:
    if isinstance(statement, Rule):
        return statement.head.predicate
    return statement.predicate if isinstance(statement, Facts) else None


def _ordered(statements: Sequence[Statement]) -> set[Predicate]:
    directives = (each for each in statements if isinstance(each, Directive) and each.name == "ordered")
    return {each for directive in directives for each in directive.arguments if isinstance(each, Predicate)}


def row_rules(clauses: Sequence[Statement]) -> list[Rule]:
    """The clauses, if each is a rule that gives a value to any row that passes its body."""
    rules = [each for each in clauses if isinstance(each, Rule) and len(each.head.terms) == 2]
    rows = {rule.head.terms[0] for rule in rules}
    return rules if len(rules) == len(clauses) and len(rows) == 1 and isinstance(rows.pop(), Variable) else []


def _first_step(model: SavedModel, rules: Sequence[Rule], redefined: set[Predicate | None]) -> Step:
    names = (snake_case(header) for header, _ in model.header.table.columns)
    columns = {name for name in names if Predicate(name, 2) not in redefined}
    is_a_row = "" if Predicate("row", 1) in redefined else show(Atom("row", rules[0].head.terms[:1]))
    entries = [
        ([each for each in asked if each.text != is_a_row], Outcome(show(rule.head.terms[1])))
        for rule, asked in zip(rules, questions(rules, columns), strict=True)
    ]
    return diagram(entries, Outcome("(no prediction)"))


def _steps(first: Step) -> Iterator[str]:
    numbers = {step: number for number, step in enumerate(breadth_first(first))}
    for step, number in numbers.items():
        if isinstance(step, Decision):
            yield f"  n{number} [shape=box, label={quoted(step.question.text)}];\n"
            yield f"  n{number} -> n{numbers[step.yes]} [label=yes];\n"
            yield f"  n{number} -> n{numbers[step.no]} [label=no];\n"
        else:
            yield f"  n{number} [style=filled, label={quoted(step.text)}];\n"


def quoted(*lines: str, ending: str = "") -> str:
    r"""A label that shows just this text. Graphviz would read `\N` and `&lt;`, and limits a string's length."""
    end = f"\\{ending}" if ending else ""
    pieces: list[str] = []
    for line in map(printable, lines):
        starts = range(0, len(line) or 1, _LONGEST_LINE)
        pieces.extend(line[start : start + _LONGEST_LINE].translate(_ESCAPES) for start in starts)
        pieces[-1] += end
    return " + ".join(f'"{piece}"' for piece in pieces)
