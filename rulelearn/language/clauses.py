"""Gives nodes their meaning as literals, rules, queries and directives."""

from collections.abc import Sequence
from dataclasses import replace

from rulelearn.errors import LimitError, ParseError, did_you_mean
from rulelearn.language.constructs import ConstructReader, takes_goals
from rulelearn.language.control import defined, written
from rulelearn.language.functions import AGGREGATES, CONSTANTS, FUNCTIONS
from rulelearn.language.grammar_rules import translated
from rulelearn.language.limits import MAX_ARITY, MAX_DEPTH, MAX_LITERALS, MAX_NESTING
from rulelearn.language.nodes import ClauseNode, DirectiveNode, Node, Shape, Text
from rulelearn.language.scheduling import names_in
from rulelearn.language.scopes import Scope, exposed
from rulelearn.language.syntax import (
    DENIED,
    LABELS,
    QUESTIONS,
    UNKNOWN,
    Aggregate,
    Atom,
    Body,
    Choice,
    Comparison,
    Compound,
    Control,
    Datum,
    Directive,
    Evidence,
    Expression,
    Form,
    Literal,
    Negation,
    Operation,
    Outcome,
    Query,
    Rule,
    Term,
    Variable,
    controls,
    has_blank,
)
from rulelearn.language.terms import TermReader, is_ground, names_variable
from rulelearn.spelling import spell
from rulelearn.terms import INFIX
from rulelearn.values import Value

_SPELLINGS = {"==": "=", "=:=": "=", "is": "=", "\\=": "!=", "\\==": "!=", "=\\=": "!=", "=<": "<="}
_SPELLINGS |= {"#=": "=", "#\\=": "!=", "#<": "<", "#=<": "<=", "#>": ">", "#>=": ">="}
_IDENTITY_TESTS = ("=", "==", "!=", "\\=", "\\==")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class ClauseReader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._terms = TermReader(text)
        self._constructs = ConstructReader(text, self._literals)
        self._size = self._depth = 0

    def clause(self, clause: ClauseNode) -> Rule | Choice | Evidence | Query:
        head, body, numbers, is_grammar_rule = clause
        if head and is_grammar_rule:
            return self.clause(translated(head, body, self._text))
        if head is None:
            return self.query(body)
        if numbers:
            if not body:
                raise self._text.error("only a rule can have numbers", numbers[0], "give it a body, such as row(R)")
            return replace(self._rule(head, body), numbers=self._numbers(numbers))
        if head.shape is Shape.CHOICE:
            outcomes = tuple(map(self._outcome, head.parts))
            parts = [part for each in outcomes for part in (each.probability, each.atom)]
            return Choice(outcomes, self._body(body, parts, is_drawn=True), self._text.origin(head))
        if self._wraps(head, "query") and (_is_goal(head.parts[0]) or _is_denial(head.parts[0])):
            atom, holds = self._signed(head.parts[0])
            if body:
                return self._question("query", atom, holds, head, body)
            return Query((atom if holds else Negation(atom),), self._text.origin(head))
        if head.shape is Shape.CALL and self._terms.word(head.word) == "evidence" and _is_observation(head):
            seen = self._evidence(head)
            return self._question("evidence", seen.atom, seen.holds, head, body) if body else seen
        return self._rule(head, body)

    def query(self, body: list[Node]) -> Query:
        return Query(self._body(body), self._text.origin(body[0]))

    def directive(self, node: DirectiveNode) -> Directive:
        arguments: list[Datum] = []
        options: dict[str, Datum] = {}
        for setting in node.settings:
            if setting.depth > MAX_DEPTH:
                raise self._text.too_deep(setting)
            if setting.shape is not Shape.OPTION:
                arguments.append(self._terms.datum(setting, has_variables=node.name == "table"))
            elif (key := self._terms.word(setting.word)) in options:
                raise self._text.error(f"the option {spell(key)} is given twice", setting.word)
            else:
                options[key] = self._terms.datum(setting.parts[0])
        return Directive(self._terms.word(node.name), tuple(arguments), options, self._text.origin(node.name))

    def _rule(self, head: Node, body: list[Node]) -> Rule:
        atom = self._head(head) if head.word.type == "DENIAL" else self._atom(head)
        return Rule(atom, self._body(body, [atom], may_cut=True) if body else (), self._text.origin(head))

    def _numbers(self, nodes: tuple[Node, ...]) -> tuple[tuple[Value, int | float], ...]:
        found: dict[Value, int | float] = {}
        for named, stated in zip(nodes[::2], nodes[1::2], strict=True):
            name, number = self._terms.term(named), self._terms.term(stated)
            if isinstance(name, Variable):
                raise self._text.error(f"{name.name} is a variable", named, f'write "{name.name}" for the symbol')
            if not isinstance(number, int | float):
                raise self._text.error("expected a number here", stated, "as in with yes=0.3")
            if name in found:
                raise self._text.error(f"{spell(name)} is given two numbers", named)
            found[name] = number
        return tuple(found.items())

    def _outcome(self, node: Node) -> Outcome:
        if node.shape is not Shape.OUTCOME:
            raise self._text.error("this alternative has no probability", node, "as in 0.7::sun; 0.3::rain.")
        probability, atom = node.parts
        return Outcome(self._probability(probability), self._head(atom))

    def _probability(self, node: Node) -> Expression:
        if node.shape is not Shape.CALL or node.word != UNKNOWN:
            return self._terms.expression(node)
        match [self._terms.expression(each) for each in node.parts]:
            case [Variable(is_anonymous=True)]:
                return Operation(UNKNOWN, ())
            case [int() | float() as start]:
                return Operation(UNKNOWN, (start,))
        hint = "all instances of a clause share it: for one of their own, give them a clause of their own"
        raise self._text.error("a probability to learn is t(_), or t(0.3) to start from 0.3", node, hint)

    def _evidence(self, node: Node) -> Evidence:
        observed, *verdict = node.parts
        if verdict and not _is_verdict(verdict[0]):
            raise self._text.error("evidence is either true or false", verdict[0], "as in evidence(wet(lawn), false).")
        atom, holds = self._signed(observed)
        return Evidence(atom, holds == (not verdict or verdict[0].word == "true"), self._text.origin(node))

    def _signed(self, node: Node) -> tuple[Atom, bool]:
        return (self._atom(node.parts[0]), False) if _is_denial(node) else (self._atom(node), True)

    def _head(self, node: Node) -> Atom:
        atom, holds = self._signed(node)
        return atom if holds else self._labelled(atom, DENIED, node)

    def _question(self, word: str, atom: Atom, holds: bool, head: Node, body: list[Node]) -> Rule:
        label = next(each for each, meaning in QUESTIONS.items() if meaning == (word, holds))
        return Rule(self._labelled(atom, label, head), self._body(body, [atom]), self._text.origin(head))

    def _labelled(self, atom: Atom, label: str, node: Node) -> Atom:
        if atom.label:
            raise self._text.error(f"an example, {atom.label}(...), cannot stand here", node)
        return Atom(atom.name, atom.terms, label, atom.origin)

    def _body(
        self, nodes: list[Node], head: Sequence[Expression | Atom] = (), may_cut: bool = False, is_drawn: bool = False
    ) -> Body:
        """With no head it is a goal, whose answers are the variables that every branch gives a value.

        A choice is drawn for each value of those too.
        """
        self._size = self._depth = 0
        body = self._literals(nodes)
        for literal in () if may_cut else body:
            if isinstance(literal, Control) and literal.form.kind == "cut":
                place = "a rule with a probability" if head else "a goal"
                raise ParseError(f"a cut cannot stand in {place}", literal.origin, "leave it out, or test with not")
        if not any(controls(*body)):
            return body
        terms = next((each.terms for each in head if isinstance(each, Atom)), ())
        seen = exposed(body, by_every_branch=True) if is_drawn or not head else frozenset()
        return defined(body, Scope(names_in(*head) | seen, head=terms))

    def _literals(self, nodes: list[Node]) -> Body:
        body: list[Literal] = []
        self._depth += 1
        for node in conjuncts(nodes):
            self._size += 1
            if self._size > MAX_LITERALS or self._depth > MAX_NESTING:
                excess = f"{MAX_LITERALS} literals" if self._size > MAX_LITERALS else f"{MAX_NESTING} nested constructs"
                hint = "give some of them a rule of their own"
                raise LimitError(f"this clause has more than {excess}", self._text.origin(node), hint)
            body.append(self._literal(node))
        self._depth -= 1
        return tuple(body)

    def _literal(self, node: Node) -> Literal:
        if node.word.type in ("NOT", "DENIAL") or (self._wraps(node, "not") and node.word.type == "NAME"):
            return self._negation(node.parts[0])
        if node.shape in (Shape.ALTERNATIVES, Shape.CONDITIONAL):
            return self._constructs.branches(node)
        if node.word.type == "CUT":
            if self._depth > 1:
                hint = "write (Condition -> Then ; Else), or give each alternative a clause of its own"
                raise self._text.error("a cut cannot stand inside another construct", node, hint)
            return written(Form("cut"), self._text.origin(node))
        if node.shape is Shape.CALL and takes_goals(self._terms.word(node.word), node):
            return self._constructs.call(node, self._as_atom(node))
        if node.word.type == "COMPARE" and (node.word.startswith("@") or node.word == "=.."):
            return Atom(str(node.word), self._arguments(node), origin=self._text.origin(node))
        if node.word.type == "COMPARE":
            return _matching(self._comparison(node))
        if node.shape is Shape.AGGREGATE:
            hint = "compare it with something, as in N = count { X : p(X) }"
            raise self._text.error("an aggregate cannot stand alone", node, hint)
        return self._atom(node)

    def _negation(self, node: Node) -> Literal:
        match body := self._literals([node]):
            case [Atom() as atom] if not isinstance(atom, Control):
                if not has_blank(*(each for each in atom.terms if isinstance(each, Compound))):
                    return Negation(atom)
            case [Control(form=Form(kind="or" | "if" | "soft")) as control]:
                return Negation(control)
            case [Comparison(left, "=", right) as equation]:
                if not any(isinstance(side, Compound | Operation) for side in (left, right)):
                    return Comparison(left, "!=", right, equation.origin)
        return Negation(written(Form("and", (body,)), self._text.origin(node)))

    def _as_atom(self, node: Node) -> Atom | None:
        try:
            return self._atom(node)
        except ParseError:
            return None

    def _atom(self, node: Node) -> Atom:
        label = next((each for each in LABELS if self._wraps(node, each) and _holds_atom(node)), "")
        if label:
            node = node.parts[0]
        if node.shape not in (Shape.LEAF, Shape.CALL) or node.word.type in ("NUMBER", "CUT"):
            is_separator = self._text.content.startswith("---", node.first.start_pos)
            hint = "give a file of examples to learn with --examples" if is_separator else ""
            raise self._text.error("expected an atom here, such as parent(ann, X)", node, hint)
        name = self._terms.word(node.word)
        if names_variable(node.word):
            lowered = name.lstrip("_")[:1].lower() + name.lstrip("_")[1:]
            hint = f"a capital or _ starts a variable: write {lowered} or '{name}'" if lowered else ""
            raise self._text.error(f"{name} cannot name a predicate", node.word, hint)
        return Atom(name, self._arguments(node), label, self._text.origin(node.word))

    def _arguments(self, node: Node) -> tuple[Term, ...]:
        if len(node.parts) > MAX_ARITY:
            raise LimitError(f"this has more than {MAX_ARITY} arguments", self._text.origin(node.word))
        return tuple(map(self._terms.argument, node.parts))

    def _wraps(self, node: Node, name: str) -> bool:
        return node.shape is Shape.CALL and len(node.parts) == 1 and self._terms.word(node.word) == name

    def _comparison(self, node: Node) -> Comparison | Aggregate:
        left, right = node.parts
        operator = _SPELLINGS.get(node.word, str(node.word))
        if left.shape is Shape.AGGREGATE:
            left, operator, right = right, _MIRRORED.get(operator, operator), left
        if right.shape is Shape.AGGREGATE:
            return self._aggregate(self._terms.expression(left), operator, right)
        origin, is_test = self._text.origin(node), node.word == "=="
        return Comparison(self._side(left, node), operator, self._side(right, node), origin, is_test)

    def _side(self, node: Node, comparison: Node) -> Expression:
        """In `G = aro(1)` the right side is a constant, but in `G < aro(1)` it can only be a misspelt function."""
        is_term = not self._is_function(node) if node.shape is Shape.CALL else self._holds_term(node)
        if node.shape in (Shape.LIST, Shape.OPEN_LIST) or (is_term and comparison.word in _IDENTITY_TESTS):
            return self._terms.term(node)
        is_symbol = comparison.word in _IDENTITY_TESTS or (node.word == "e" and comparison.word not in ("is", "=:="))
        if node.shape is Shape.LEAF and not is_symbol and node.word in CONSTANTS:  # `Grade < e` orders symbols
            return CONSTANTS[node.word]
        return self._terms.expression(node)

    def _holds_term(self, node: Node) -> bool:
        """No arithmetic could be done on `a-1` or `K-[V]`."""
        if node.shape is Shape.INFIX and node.word in INFIX:
            return any(self._holds_term(each) or (each.word, node.word) == ("_", "-") for each in node.parts)
        if node.shape is Shape.LEAF:
            return node.word.type == "NAME" and not names_variable(node.word) and node.word != "pi"
        return node.shape in (Shape.LIST, Shape.OPEN_LIST, Shape.GROUP)

    def _is_function(self, call: Node) -> bool:
        """A date stands in quotes, so `month(may)` and `year(2025)` are constants."""
        name = self._terms.word(call.word)
        functions = FUNCTIONS.get(name, {}).values()
        if (
            functions
            and all(each.reads_date for each in functions)
            and is_ground(call)
            and call.parts[0].word.type != "QUOTED"
        ):
            return False
        return any(each.after_equals for each in functions)

    def _rank(self, function: str, node: Node) -> int:
        if function != "latest":
            if node.call:
                raise self._text.error(
                    f"{function} takes nothing in brackets", node.call, f"write {function} {{ ... }}"
                )
            return 0
        match [self._terms.expression(each) for each in node.call.parts] if node.call else []:
            case [int(rank)] if rank > 0:
                return rank
        hint = "the fifth latest day is latest(5) { Day : sale(Day) }"
        raise self._text.error("latest needs a whole number from 1 up, in brackets", node.call or node.word, hint)

    def _aggregate(self, left: Expression, operator: str, node: Node) -> Aggregate:
        function = self._terms.word(node.word)
        if function not in AGGREGATES:
            hint = did_you_mean(function, AGGREGATES) or f"the aggregates are {', '.join(AGGREGATES)}"
            raise self._text.error(f"there is no aggregate {function}", node.word, hint)
        rank = self._rank(function, node)
        *listed, body = node.parts
        if not listed and function != "count":
            hint = f"write the value first: {function}{f'({rank})' if rank else ''} {{ X : p(X) }}"
            raise self._text.error("this aggregate has no colon", node.last, hint)
        literals = self._literals(body.parts)
        for literal in literals:
            if isinstance(literal, Aggregate):
                raise ParseError("aggregates cannot be nested", literal.origin, "give this one a rule of its own")
        terms = self._arguments(listed[0]) if listed else ()
        return Aggregate(left, operator, function, terms, literals, self._text.origin(node.word), rank)


def _matching(literal: Comparison | Aggregate) -> Literal:
    """An equation of two patterns, and a pattern with `_` that must not match, take a helper."""
    if isinstance(literal, Comparison) and not literal.is_test:
        patterns = [each for each in (literal.left, literal.right) if isinstance(each, Compound)]
        if literal.operator == "=" and len(patterns) == 2:
            return written(Form("unify", ((literal,),)), literal.origin)
        if literal.operator == "!=" and has_blank(*patterns):
            return Negation(written(Form("and", ((_matching(replace(literal, operator="=")),),)), literal.origin))
    return literal


def conjuncts(nodes: list[Node]) -> list[Node]:
    """The literals, without any brackets around several of them."""
    return [each for node in nodes for each in (conjuncts(node.parts) if node.shape is Shape.GROUP else [node])]


def _holds_atom(call: Node) -> bool:
    return len(call.parts) <= 2 and call.parts[0].shape is Shape.CALL


def _is_observation(call: Node) -> bool:
    """`evidence(wet)` and `evidence(wet, false)` observe `wet`, while `evidence(knife, hall)` is an ordinary atom."""
    first, *rest = call.parts
    if len(rest) > 1:
        return False
    return first.shape is Shape.CALL or first.word.type == "DENIAL" or (_is_goal(first) and all(map(_is_verdict, rest)))


def _is_denial(node: Node) -> bool:
    return node.word.type == "DENIAL" or (node.word == "not" and len(node.parts) == 1)


def _is_verdict(node: Node) -> bool:
    return node.shape is Shape.LEAF and node.word in ("true", "false")


def _is_goal(node: Node) -> bool:
    """`query(hot)` asks for `hot`, as in ProbLog, while `query("hot")` and `query(X)` are ordinary atoms."""
    is_name = node.shape is Shape.LEAF and node.word.type == "NAME" and not names_variable(node.word)
    return is_name or node.shape is Shape.CALL
