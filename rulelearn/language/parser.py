"""Text to statements."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from lark import Lark, TextSlice, Token, UnexpectedCharacters, UnexpectedToken

from rulelearn.errors import RulelearnError
from rulelearn.language.clauses import ClauseReader
from rulelearn.language.facts import FactColumns
from rulelearn.language.grammar import read_grammar
from rulelearn.language.limits import MAX_DEPTH
from rulelearn.language.nodes import ClauseNode, DirectiveNode, NodeBuilder, Text, TooDeepError
from rulelearn.language.syntax import Predicate, Query, Rule, Statement, Variable
from rulelearn.language.syntax_errors import explain
from rulelearn.language.term_facts import term_fact
from rulelearn.language.weighted_rules import rules_of_run, runs
from rulelearn.spelling import SpellingError, is_name_part, unquote

_OPENING = frozenset(("LPAR", "LSQB", "LBRACE"))
_CLOSING = frozenset(("RPAR", "RSQB", "RBRACE"))
_PARTING = frozenset(("_IF", "_PRODUCES", "_ASK", "_STOP"))
_MAX_BRACKETS = MAX_DEPTH + 2  # an atom's own brackets, and those of `pos` or of an aggregate, are not nesting


def parse_program(text: str, source: str = "<text>") -> list[Statement]:
    """The statements of a program, in order. Neighbouring ground facts come as one `Facts` for each predicate.

    >>> parse_program("age(ann, 71). age(bob, 45).")[0].columns
    (['ann', 'bob'], [71, 45])
    """
    program = Text(text, source)
    if found := runs(program.content):
        with suppress(RulelearnError):  # a run may lie in a comment or a clause, and a fault is best told of the whole
            return _around_runs(program, found)
    return _between(program, 0, len(program.content))


def _around_runs(program: Text, spans: list[tuple[int, int]]) -> list[Statement]:
    statements: list[Statement] = []
    done, line = 0, 1
    for begin, end in spans:
        statements += _between(program, done, begin)
        line += program.content.count("\n", done, begin)
        statements += rules_of_run(program.content[begin:end], program.source, line)
        done, line = end, line + program.content.count("\n", begin, end)
    return statements + _between(program, done, len(program.content))


def _between(program: Text, begin: int, end: int) -> list[Statement]:
    gathered = Statements(program)
    for node in parse_nodes(program, "program", begin, end):
        gathered.add(node)
    return gathered.finish()


class Statements:
    """Gives the nodes of a program their meaning, one by one."""

    def __init__(self, text: Text) -> None:
        self._text, self._reader, self._facts = text, ClauseReader(text), FactColumns(text)
        self._statements: list[Statement] = []

    def add(self, node: Token | ClauseNode | DirectiveNode) -> None:
        if isinstance(node, Token) and node.type == "TERM_FACT":
            if fact := term_fact(node):
                self._facts.add(fact[0], zip(fact[1]), [node.line or 1])
                return
            head, *others = parse_nodes(self._text, "goal", node.start_pos or 0, node.end_pos).body
            if others:
                raise self._text.error("a fact has one atom", others[0], "end each fact with a full stop")
            node = ClauseNode(head, [])
        if isinstance(node, Token):
            self._facts.add_run(node)
            return
        statement = self._reader.clause(node) if isinstance(node, ClauseNode) else self._reader.directive(node)
        if isinstance(statement, Rule) and not statement.body and statement.origin:
            columns = [[term] for term in statement.head.terms if not isinstance(term, Variable)]
            if 0 < len(columns) == len(statement.head.terms):
                self._facts.add(statement.head.predicate, columns, [statement.origin.line])
                return
        self._statements += [*self._facts.take(), statement]

    def finish(self) -> list[Statement]:
        return self._statements + self._facts.take()


def parse_goal(text: str, source: str = "<goal>") -> Query:
    """Literals joined by commas, with or without `?-` and the full stop."""
    goal = Text(text, source)
    return ClauseReader(goal).query(parse_nodes(goal, "goal").body)


def parse_predicate(text: str) -> Predicate | None:
    """The predicate that `name/arity` stands for, or None for any other text.

    >>> parse_predicate("ancestor/2"), parse_predicate("ancestor")
    (Predicate(name='ancestor', arity=2, label=''), None)
    """
    found = re.fullmatch(r"(.+)/\s*([0-9]{1,9})", text.strip())
    if not found:
        return None
    name, arity = found[1].rstrip(), int(found[2])
    if len(name) > 1 and name[0] == name[-1] and name[0] in "'\"":
        try:
            return Predicate(unquote(name), arity)
        except SpellingError:
            return None
    return Predicate(name, arity) if name[0].isalpha() and all(map(is_name_part, name)) else None


@cache
def _lark() -> Lark:
    grammar = read_grammar("datalog")
    return Lark(grammar, parser="lalr", start=["program", "goal"], transformer=NodeBuilder(), maybe_placeholders=False)


def parse_nodes(text: Text, start: str, begin: int = 0, end: int | None = None) -> Any:
    """Run the parser a token at a time, to know at a fault which brackets are open and what came before."""
    span = TextSlice(text.content, begin, len(text.content) if end is None else end)
    parser: Any = _lark().parse_interactive(span, start)  # Lark gives its methods no types
    brackets: list[Token] = []
    previous, is_in_body = None, start == "goal"
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            if token.type == "COMPARE" and token == "<-":
                if is_in_body or brackets:
                    parser.feed_token(token.update(value="<"))
                    token = token.update("MINUS", "-")
                else:
                    token.type = "_IF"
            parser.feed_token(token)
            previous = token
            if token.type in _PARTING:
                is_in_body = token.type != "_STOP"
            elif token.type in _CLOSING:
                brackets.pop()
            elif token.type in _OPENING:
                brackets.append(token)
                if len(brackets) > _MAX_BRACKETS:
                    raise TooDeepError(token)
        return parser.feed_eof(previous)
    except TooDeepError as error:
        raise text.too_deep(error.token) from None
    except UnexpectedToken as error:
        position = span.end if error.token.type == "$END" else error.token.start_pos
    except UnexpectedCharacters as error:
        position = error.pos_in_stream
    raise explain(text, position or 0, previous, brackets)
