"""How long work speaks up without knowing a terminal: four loggers, which the command line listens to."""

import logging

status = logging.getLogger("rulelearn.status")
"""What is being done now. Each message replaces the one before."""

notice = logging.getLogger("rulelearn.notice")
"""Something to say once, such as the reason for a wait."""

trace = logging.getLogger("rulelearn.trace")
"""Each step of a learner's search, for `--trace`."""

best = logging.getLogger("rulelearn.best")
"""The best program so far, on one line. It stands beside the status until a better one is found."""
