"""Goals as text, put to a driver."""

from rulelearn.language.parser import parse_goal
from rulelearn.language.syntax import outer_variables


def select(driver, goal):
    body = parse_goal(goal).body
    return driver.select(body, tuple(dict.fromkeys(outer_variables(*body))))
