"""What SQL cannot do with terms and with arguments that a call must bind."""

from rulelearn.knowledge import Knowledge
from rulelearn.language.flattening import CELL, flattened
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import CONTROL, Aggregate, Predicate, Rule, atoms
from rulelearn.sql.operands import InexpressibleError

EMBEDDED = "the embedded engine can evaluate it, and `export --to prolog` can write it"


def refuse_patterns(rule: Rule) -> None:
    if any(isinstance(each, Aggregate) and each.function in ("bag", "set") for each in rule.body):
        raise InexpressibleError("SQL cannot collect solutions in a list", rule.origin, EMBEDDED)
    if (flat := flattened(rule)) is not rule:
        for cell in (each for each in atoms(*flat.body) if each.label == CELL):
            message = "SQL cannot build a term or a list, or take one apart"
            if rule.head.label == CONTROL and cell.name == "way":
                message = "SQL cannot count a solution once for each way in which it holds"
            raise InexpressibleError(message, cell.origin or rule.origin, EMBEDDED)


def refuse_unless_listed(knowledge: Knowledge, predicate: Predicate) -> None:
    """Its rules must fill a table with nothing bound."""
    if knowledge.modes.is_datalog(predicate) or not (rules := knowledge.rules(predicate)):
        return
    for rule in rules:
        refuse_patterns(rule)
    if not knowledge.modes.is_safe(Call(predicate, ())):
        raise InexpressibleError(
            "here SQL cannot express a rule that needs a value from its caller", rules[0].origin, EMBEDDED
        )
