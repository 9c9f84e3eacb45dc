"""The target, as the trees take it."""

import numpy as np

from rulelearn.errors import LimitError
from rulelearn.learners.trees.sweeps import Labels
from rulelearn.tasks.attributes import Nominal

_MOST_CLASSES = 1000


def class_labels(classes: Nominal) -> Labels:
    if (number := len(classes.values)) > _MOST_CLASSES:
        message = f"{classes.name} has {number} different values, and a tree takes at most {_MOST_CLASSES} classes"
        raise LimitError(message, hint="group the values into a few classes")
    return classes.codes.astype(np.int16)
