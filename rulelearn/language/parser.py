"""Text to statements."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from rulelearn.language.clauses import ClauseReader
from rulelearn.language.facts import FactColumns
from rulelearn.language.grammar import read_grammar
from rulelearn.language.limits import MAX_DEPTH
from rulelearn.language.mistakes import explain
from rulelearn.language.nodes import ClauseNode, NodeBuilder, Text, TooDeepError
from rulelearn.language.spelling import SpellingError, is_name_part, unquote
from rulelearn.language.syntax import Predicate, Query, Rule, Statement, Variable

_OPENING = frozenset(("LPAR", "LSQB", "LBRACE"))
_CLOSING = frozenset(("RPAR", "RSQB", "RBRACE"))
_MAX_BRACKETS = MAX_DEPTH + 2  # an atom's own brackets, and those of `pos` or of an aggregate, are not nesting


def parse_program(text: str, source: str = "<text>") -> list[Statement]:
    """The statements of a program, in order. Neighbouring ground facts come as one `Facts` for each predicate.

    >>> parse_program("age(ann, 71). age(bob, 45).")[0].columns
    (['ann', 'bob'], [71, 45])
    """
    program = Text(text, source)
    reader, facts = ClauseReader(program), FactColumns(program)
    statements: list[Statement] = []
    for node in _parse(program, "program"):
        if isinstance(node, Token):
            facts.add_run(node)
            continue
        statement = reader.clause(node) if isinstance(node, ClauseNode) else reader.directive(node)
        if isinstance(statement, Rule) and not statement.body and statement.origin:
            columns = [[term] for term in statement.head.terms if not isinstance(term, Variable)]
            if 0 < len(columns) == len(statement.head.terms):
                facts.add(statement.head.predicate, columns, [statement.origin.line])
                continue
        statements += [*facts.take(), statement]
    return statements + facts.take()


def parse_goal(text: str, source: str = "<goal>") -> Query:
    """Literals joined by commas, with or without `?-` and the full stop."""
    goal = Text(text, source)
    return ClauseReader(goal).query(_parse(goal, "goal").body)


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


def _parse(text: Text, start: str) -> Any:
    """Run the parser a token at a time, to know at a fault which brackets are open and what came before."""
    parser: Any = _lark().parse_interactive(text.content, start)  # Lark gives its methods no types
    brackets: list[Token] = []
    previous = None
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            parser.feed_token(token)
            previous = token
            if token.type in _CLOSING:
                brackets.pop()
            elif token.type in _OPENING:
                brackets.append(token)
                if len(brackets) > _MAX_BRACKETS:
                    raise TooDeepError(token)
        return parser.feed_eof(previous)
    except TooDeepError as error:
        raise text.too_deep(error.token) from None
    except UnexpectedToken as error:
        position = len(text.content) if error.token.type == "$END" else error.token.start_pos
    except UnexpectedCharacters as error:
        position = error.pos_in_stream
    raise explain(text, position or 0, previous, brackets)
