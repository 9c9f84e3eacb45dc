"""Statements to text that parses back to the same statements, and is safe to show on a terminal."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from rulelearn.language.denials import unguarded
from rulelearn.language.functions import needs_is
from rulelearn.language.renaming import instance
from rulelearn.language.syntax import (
    DENIED,
    LABELS,
    QUESTIONS,
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Control,
    Datum,
    Directive,
    Evidence,
    Expression,
    Facts,
    Form,
    Literal,
    Negation,
    Operation,
    Outcome,
    Predicate,
    Query,
    Rule,
    Statement,
    Structure,
    Term,
    Variable,
    looks_computed,
    term_shape,
)
from rulelearn.spelling import printable, quote, spell
from rulelearn.terms import INFIX

_WIDTH = 100
_INDENT = "    "
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "div": 2, "mod": 2, "rem": 2}
_RELATIONS = ("@<", "@=<", "@>", "@>=", "=..")
_WITHOUT_BRACKETS = ("dynamic", "discontiguous", "table")


def show(part: Statement | Outcome | Literal | Expression | Predicate) -> str:
    """Any part of a program on one line, without its comment. `Facts` take a line each.

    >>> show(Rule(Atom("home", (Variable("P"), "New York")), (Negation(Atom("away", (Variable("P"),))),)))
    'home(P, "New York") :- not away(P).'
    """
    match part:
        case Rule():
            part = unguarded(part)
            part = part.written or part
            numbers = " " + ", ".join(shown_numbers(part)) if part.numbers else ""
            return f"{_atom(part.head)} :- {_body(part.body)}{numbers}." if part.body else f"{_atom(part.head)}."
        case Choice():
            outcomes = "; ".join(map(show, part.outcomes))
            return f"{outcomes} :- {_body(part.body)}." if part.body else f"{outcomes}."
        case Outcome():
            return f"{_expression(part.probability)}::{_atom(part.atom)}"
        case Evidence():
            return f"evidence({_atom(part.atom)}, {'true' if part.holds else 'false'})."
        case Facts():
            return _facts(part)
        case Query():
            return f"?- {_body(part.body)}."
        case Directive():
            return _directive(part)
        case Atom() | Negation() | Comparison() | Aggregate():
            return _literal(part)
        case Operation():
            return _expression(part)
        case Predicate():
            return _datum(part)
    return _term(part)


def show_program(statements: Iterable[Statement]) -> str:
    """A statement a line, with long ones wrapped and the comments of neighbouring rules in one column."""
    entries = [(_wrapped(each), each.comment if isinstance(each, Rule | Choice) else "") for each in statements]
    lines = []
    for _, neighbours in groupby(entries, key=lambda entry: bool(entry[1])):
        block = list(neighbours)
        column = max((len(text[-1]) for text, _ in block if len(text[-1]) <= _WIDTH), default=0)
        for text, comment in block:
            lines += [*text[:-1], f"{text[-1]:<{column}}   {show_comment(comment)}" if comment else text[-1]]
    return "".join(f"{line}\n" for line in lines)


def shown_numbers(rule: Rule) -> list[str]:
    """The first of them opens with `with`."""
    return [f"{'' if at else 'with '}{spell(name)}={spell(number)}" for at, (name, number) in enumerate(rule.numbers)]


def show_comment(text: str) -> str:
    """A comment that stays on its one line, whatever the text holds."""
    return f"% {printable(text)}".rstrip()


def _wrapped(statement: Statement) -> list[str]:
    if isinstance(statement, Rule):
        statement = statement.written or statement
    text = show(statement := unguarded(statement) if isinstance(statement, Rule) else statement)
    if len(text) > _WIDTH and isinstance(statement, Rule) and statement.body:
        lines = [
            f"{_atom(statement.head)} :-",
            *_filled(map(_broken, statement.body), "" if statement.numbers else "."),
        ]
        numbers = _filled(shown_numbers(statement), ".") if statement.numbers else []
        if len(numbers) == 1 and len(joined := f"{lines[-1]} {numbers[0].lstrip()}") <= _WIDTH:
            return [*lines[:-1], joined]
        return lines + numbers
    if len(text) > _WIDTH and isinstance(statement, Choice):
        first, *rest = _filled(map(show, statement.outcomes), " :-" if statement.body else ".", ";")
        return [first.lstrip(), *rest, *(_filled(map(_literal, statement.body), ".") if statement.body else [])]
    if len(text) > _WIDTH and isinstance(statement, Directive) and statement.options:
        return [f":- {_name(statement.name)}(", *_filled(_settings(statement), ").")]
    return [text]


def _broken(literal: Literal) -> str:
    """A sum that is too long for a line takes one for each addend, and an aggregate has its body indented."""
    text = _literal(literal)
    if len(_INDENT + text) >= _WIDTH and isinstance(literal, Aggregate):
        opening = text.removesuffix(f" {_body(literal.body)} }}")
        return "\n".join([opening, *_filled(_clauses(literal.body), " }", indent=_INDENT * 2)])
    if len(_INDENT + text) < _WIDTH or not isinstance(literal, Comparison) or literal.is_test:
        return text
    first, later = literal.right, []
    while isinstance(first, Operation) and _PRECEDENCE.get(first.operator) == 1 and len(first.operands) == 2:
        later.append(f"\n{_INDENT * 2}{first.operator} {_operand(first.operands[1], 2)}")
        first = first.operands[0]
    opening = f"{_expression(literal.left)} {literal.operator} {_operand(first, 0)}"
    return opening + "".join(reversed(later)) if later else text


def _clauses(body: Iterable[Literal]) -> list[str]:
    """The literals, with each comparison kept beside what it compares while they fit on a line."""
    found: list[str] = []
    for literal in body:
        if (
            found
            and isinstance(literal, Comparison)
            and len(joined := f"{found[-1]}, {_literal(literal)}") < _WIDTH - 12
        ):
            found[-1] = joined
        else:
            found.append(_literal(literal))
    return found


def _filled(items: Iterable[str], ending: str, separator: str = ",", indent: str = _INDENT) -> list[str]:
    """An item of several lines shares none of them."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= _WIDTH and "\n" not in lines[-1] + item:
            lines[-1] += f" {item}{separator}"
        else:
            lines.append(f"{indent}{item}{separator}")
    return [*lines[:-1], lines[-1][:-1] + ending]


def _body(literals: Iterable[Literal]) -> str:
    return ", ".join(map(_literal, literals))


def _literal(literal: Literal) -> str:
    match literal:
        case Atom():
            return _atom(literal)
        case Negation():
            return f"not {_atom(literal.atom)}"
        case Comparison(left, "=" | "!=" as operator, right) if needs_is(left) or needs_is(right):
            spelt = "=\\=" if operator == "!=" else "is" if isinstance(left, Variable) else "=:="
            return f"{_expression(left)} {spelt} {_expression(right)}"
        case Comparison(left, operator, right):
            return f"{_expression(left)} {'==' if literal.is_test else operator} {_expression(right)}"
        case Aggregate(left, operator, _, terms, body):
            listed = f"{', '.join(map(_listed, terms))} : " if terms else ""
            return f"{_expression(left)} {operator} {literal.name} {{ {listed}{_body(body)} }}"


def _construct(form: Form) -> str:
    parts = [_body(body) or "true" for body in form.bodies]
    match form.kind:
        case "cut":
            return "!"
        case "unify" | "member":
            return parts[0]
        case "and" if form.function == "phrase" and isinstance(call := form.bodies[0][0], Atom):
            given = call.terms[-2:][: len(form.terms)]
            return f"phrase({', '.join([_atom(Atom(call.name, call.terms[:-2])), *map(_term, given)])})"
        case "and" | "or":
            return f"({' ; '.join(parts)})"
        case "if" | "soft":
            arrow = " -> " if form.kind == "if" else " *-> "
            return f"({' ; '.join(arrow.join(parts[at : at + 2]) for at in range(0, len(parts), 2))})"
    goals = [
        text if len(body) == 1 and isinstance(body[0], Atom) else f"({text})"
        for body, text in zip(form.bodies, parts, strict=True)
    ]
    if form.terms:
        result, value, *hidden = (
            _expression(each) if isinstance(each, Operation) else _term(each) for each in form.terms
        )
        summary = f"{form.function}({value})" if form.function else value
        goals = ["count" if form.function == "count" else summary, "^".join([*hidden, *goals]), result]
    return f"{form.kind}({', '.join(goals)})"


def _facts(facts: Facts) -> str:
    """A model may hold a million, so each distinct value is spelt once, but for fractions, which seldom repeat."""
    name, arity, label = facts.predicate
    if label or not arity or name in (*LABELS, "query", "evidence"):
        rows = zip(*facts.columns, strict=True) if arity else [()]
        return "\n".join(f"{_atom(Atom(name, row, label))}." for row in rows)
    opening, spelt = _name(name), cache(_argument)
    columns = ((repr(v) if type(v) is float and v % 1 > 0 else spelt(v) for v in column) for column in facts.columns)
    arguments = map(", ".join, zip(*columns, strict=True))
    return "\n".join(f"{opening}({each})." for each in arguments)


def _atom(atom: Atom) -> str:
    if isinstance(atom, Control):
        return _construct(instance(atom))
    if atom.name in _RELATIONS and len(atom.terms) == 2 and not atom.label:
        return f" {atom.name} ".join(map(_term, atom.terms))
    terms = list(map(_argument, atom.terms))
    if terms and type(first := atom.terms[0]) is str and not atom.label and _reads_as_atom(atom):
        terms[0] = quote(first)
    text = f"{_name(atom.name)}({', '.join(terms)})" if terms else _name(atom.name)
    if atom.label == DENIED:
        return f"\\+{text}"
    word, holds = QUESTIONS.get(atom.label, (atom.label, True))
    return text if not word else f"{word}({text})" if holds else f"{word}(\\+{text})"


def _reads_as_atom(atom: Atom) -> bool:
    if atom.name == "query":
        return len(atom.terms) == 1
    return atom.name == "evidence" and atom.terms[1:] in ((), ("true",), ("false",))


def _name(name: str) -> str:
    return quote(name, "'") if name == "not" else spell(name, "'")


def _listed(term: Term) -> str:
    """A literal may begin where an aggregate's term does, so there `not` is a keyword."""
    return quote(term) if term == "not" else _term(term)


def _argument(term: Term) -> str:
    return f"({_term(term)})" if looks_computed(term) else _term(term)


def _term(term: Term) -> str:
    if isinstance(term, Variable):
        return term.name
    return spell(term)


def _expression(expression: Expression, binding: int = 0) -> str:
    """`binding` is the least precedence that needs no brackets here."""
    if not isinstance(expression, Operation) and (shape := term_shape(expression)) and shape[0] in INFIX:
        return f"{_name(shape[0])}({', '.join(map(_term, shape[1]))})"  # K-V would be a subtraction
    match expression:
        case Operation("**" | "^" as operator, (base, exponent)):
            sides = [
                f"({_expression(each)})" if isinstance(each, Operation) else _expression(each)
                for each in (base, exponent)
            ]
            return f" {operator} ".join(sides)
        case Variable():
            return expression.name
        case Operation("-", (operand,)):
            inside = _expression(operand)
            return f"-{inside}" if isinstance(operand, Variable) else f"-({inside})"
        case Operation(operator, (left, right)) if operator in _PRECEDENCE:
            precedence = _PRECEDENCE[operator]
            shown = _operand if operator in INFIX else _expression
            text = f"{shown(left, precedence)} {operator} {shown(right, precedence + 1)}"
            return f"({text})" if precedence < binding else text
        case Operation():
            return f"{expression.operator}({', '.join([_expression(each) for each in expression.operands]) or '_'})"
    return quote(str(expression)) if expression in ("not", "pi") else spell(expression)


def _operand(operand: Expression, binding: int = 0) -> str:
    """With a bare symbol in it, as in `a - 1`, the whole would be a term."""
    return quote(operand) if type(operand) is str else _expression(operand, binding)


def _directive(directive: Directive) -> str:
    name, settings = _name(directive.name), ", ".join(_settings(directive))
    if not settings:
        return f":- {name}."
    return f":- {name} {settings}." if name in _WITHOUT_BRACKETS else f":- {name}({settings})."


def _settings(directive: Directive) -> Iterator[str]:
    yield from map(_datum, directive.arguments)
    yield from (f"{_name(key)}={_datum(value)}" for key, value in directive.options.items())


def _datum(datum: Datum) -> str:
    match datum:
        case Predicate(name, arity, label):
            return f"{label}({_name(name)}/{arity})" if label else f"{_name(name)}/{arity}"
        case Structure("-", (str(flag),)):
            return f"-{spell(flag)}"
        case Variable():
            return datum.name
        case Structure():
            return f"{_name(datum.name)}({', '.join([_datum(each) for each in datum.arguments])})"
        case list():
            return f"[{', '.join([_datum(each) for each in datum])}]"
    return spell(datum)
