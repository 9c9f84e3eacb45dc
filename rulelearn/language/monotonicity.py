"""Whether a rule makes a worse value of a better one. A recursion would keep what it made of a bettered one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Set

from rulelearn.errors import ProgramError
from rulelearn.language.optima import Optimum
from rulelearn.language.syntax import Atom, Comparison, Expression, Operation, Predicate, Rule, Variable

_DIRECTIONS = {"min": -1, "max": 1}


def reversals(rules: Collection[Rule], optimum_of: Callable[[Predicate], Optimum | None]) -> Iterator[ProgramError]:
    """Among the rules of one recursion. It follows sums, signs and constant factors, and trusts the rest."""
    optima = [each for rule in rules if (each := optimum_of(rule.head.predicate))]
    moves = {(each.predicate, each.column): {_DIRECTIONS[each.function]} for each in optima}
    size = 0
    while size < (size := sum(map(len, moves.values()))):
        for rule in rules:
            known, optimum = _variable_moves(rule, moves), optimum_of(rule.head.predicate)
            for column, term in enumerate(rule.head.terms):
                if not optimum:
                    moves.setdefault((rule.head.predicate, column), set()).update(_moves(term, known))
                elif column == optimum.column and -_DIRECTIONS[optimum.function] in _moves(term, known):
                    message = f"a rule for {optimum.predicate} makes a worse value from a better one of its recursion"
                    hint = "min and max need a better value in the body to give one at least as good in the head"
                    yield ProgramError(message, rule.origin, hint)
                    return


def _variable_moves(rule: Rule, moves: Mapping[tuple[Predicate, int], Set[int]]) -> dict[Variable, Set[int]]:
    """Which ways each variable may go as the values that the body reads improve."""
    known = {
        term: moves[atom.predicate, column]
        for atom in rule.body
        if isinstance(atom, Atom)
        for column, term in enumerate(atom.terms)
        if isinstance(term, Variable) and moves.get((atom.predicate, column))
    }
    equations = [each for each in rule.body if isinstance(each, Comparison) and each.operator == "="]
    for equation in equations * len(equations):
        for target, formula in ((equation.left, equation.right), (equation.right, equation.left)):
            if isinstance(target, Variable) and target not in known and (found := _moves(formula, known)):
                known[target] = found
    return known


def _moves(expression: Expression, known: Mapping[Variable, Set[int]]) -> Set[int]:
    match expression:
        case Variable():
            return known.get(expression, set())
        case Operation("+" | "min" | "max", operands):
            return {move for each in operands for move in _moves(each, known)}
        case Operation("-", (*added, taken)):
            return {
                *(move for each in added for move in _moves(each, known)),
                *(-move for move in _moves(taken, known)),
            }
        case Operation("*", (int(factor) | float(factor), other)) | Operation(
            "*" | "/", (other, int(factor) | float(factor))
        ):
            return {move if factor > 0 else -move for move in _moves(other, known) if factor}
    return set()
