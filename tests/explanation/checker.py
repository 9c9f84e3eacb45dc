"""Checks a proof in its JSON form against the program's text and the naive evaluator's facts."""

from collections import defaultdict

from rulelearn.engine import arithmetic
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Facts, Negation, Rule, outer_variables
from tests.engine import naive


class Checker:
    def __init__(self, text):
        self.facts, self.rules, self.stated = naive.evaluate(text), {}, set()
        for statement in parse_program(text):
            if isinstance(statement, Facts):
                rows = zip(zip(*statement.columns, strict=True), statement.lines, strict=True)
                self.stated |= {(Atom(statement.predicate.name, row), line) for row, line in rows}
            elif isinstance(statement, Rule) and statement.body:
                self.rules[statement.origin.line] = statement
            elif isinstance(statement, Rule):
                self.stated.add((statement.head, statement.origin.line))

    def height(self, steps, number=0):
        """Raises AssertionError unless the step is proved. A cycle ends in RecursionError."""
        step = steps[number]
        (atom,) = parse_goal(step["text"]).body
        assert atom.terms in self.facts[atom.predicate]
        if step["kind"] == "fact":
            assert (atom, step["line"]) in self.stated
            return 0
        rule, binding = self.rules[step["line"]], {}
        assert rule.head.name == atom.name
        assert all(naive.unify(*pair, binding) for pair in zip(rule.head.terms, atom.terms, strict=True))
        below = [each for each in step["below"] if steps[each]["kind"] != "first"]
        heights = [self._premise(steps, each, literal, binding) for literal, each in zip(rule.body, below, strict=True)]
        outer = {each.name for each in outer_variables(*rule.body)}
        assert next(naive.solve(rule.body, binding, self.facts, outer), None) is not None
        return 1 + max(heights)

    def _premise(self, steps, number, literal, binding):
        (shown,) = parse_goal(steps[number]["text"]).body
        assert type(shown) is type(literal)
        if isinstance(shown, Atom):
            assert shown.name == literal.name
            assert all(naive.unify(*pair, binding) for pair in zip(literal.terms, shown.terms, strict=True))
            return self.height(steps, number)
        if isinstance(shown, Comparison):
            assert arithmetic.holds(shown, {})
        elif isinstance(shown, Negation):
            assert not list(naive.extend(shown.atom, {}, self.facts, set()))
        elif isinstance(shown, Aggregate):
            values = naive.members(shown, {}, self.facts, set())
            assert len(steps[number]["below"]) == len(values)
            assert shown.left == naive.REDUCE[shown.function](values)
        return 0

    def least_heights(self):
        """By rounds in which a rule's plain atoms see only what earlier rounds found."""
        heights = {atom: 0 for atom, _ in self.stated}
        for height in range(1, 100):
            seen = defaultdict(set, self.facts)
            for atom in heights:
                seen[atom.predicate._replace(label="low")].add(atom.terms)
            before = len(heights)
            for rule in self.rules.values():
                body = tuple(
                    Atom(each.name, each.terms, "low") if isinstance(each, Atom) else each for each in rule.body
                )
                for binding in naive.solve(body, {}, seen, {each.name for each in outer_variables(*body)}):
                    heights.setdefault(Atom(rule.head.name, naive.values_of(rule.head.terms, binding)), height)
            if len(heights) == before:
                return heights
        raise AssertionError
