"""The background of a Popper task is written for Prolog. What has no meaning here is an error only if it is needed."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from rulelearn.errors import Origin, RulelearnError, warn
from rulelearn.language import foreign
from rulelearn.language.recovery import parse_past_faults
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.safety import check_callable
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement, Variable, controls, variables

UNREADABLE = "unreadable"
"""Labels the one literal of a clause that could not be read. Its name says why, and nothing defines it."""


def background_statements(text: str, source: str, directives: Collection[str]) -> Iterator[Statement]:
    statements, faults = parse_past_faults(text, source)
    for statement in statements:
        if isinstance(statement, Directive) and statement.name not in directives:
            _pass_over(statement.origin)
        else:
            yield _callable(statement) if isinstance(statement, Rule) else statement
    for error, lost in faults:
        for clause in foreign.clauses(lost, source):
            if clause.is_directive:
                if clause.name not in directives or clause.name in ("dynamic", "include", "load"):
                    _pass_over(error.origin)
            elif predicate := _defined_by(clause):
                yield _stand_in(predicate, error)
            else:
                raise error


def _callable(rule: Rule) -> Rule:
    """To Prolog, a variable that occurs once is a `_`."""
    try:
        check_callable(rule)
    except RulelearnError as error:
        uses = Counter(each.name for each in variables(rule.head, *rule.body, *controls(*rule.body)))
        if not (blanks := {name: Variable("_") for name, times in uses.items() if times == 1}):
            return _stand_in(rule.head.predicate, error)
        body = tuple(substituted(each, blanks) for each in rule.body)
        return _callable(replace(rule, head=substituted_atom(rule.head, blanks), body=body))
    return rule


def _pass_over(origin: Origin | None) -> None:
    warn("this directive is for Prolog, and is passed over", origin, "state any facts that it would add")


def _defined_by(clause: foreign.Clause) -> Predicate | None:
    """None for a fact or for no clause at all: there a fault is a slip, and no matter of dialect."""
    head, neck, _ = clause.text.partition(":-")
    match replace(clause, text=head).parse() if neck else None:
        case (foreign.Nest(name, arguments),) if name[0].islower():
            return Predicate(name, len(arguments))
        case (str(name),) if name[0].islower():
            return Predicate(name, 0)
    return None


def _stand_in(predicate: Predicate, error: RulelearnError) -> Rule:
    terms = (Variable("_"),) * predicate.arity
    fault = Atom(f"{error.message}\n{error.hint}", (), UNREADABLE, error.origin)
    return Rule(Atom(predicate.name, terms, predicate.label, error.origin), (fault,), error.origin)
