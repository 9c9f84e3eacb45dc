"""What a user may choose about a network and its training."""

from dataclasses import dataclass

from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import list_setting, setting

ACTIVATIONS = ("relu", "sigmoid", "tanh")
LOSSES = ("cross_entropy", "squared")


@dataclass(frozen=True)
class MlpSettings:
    task: str = task_setting()
    also: tuple[str, ...] = list_setting("", "more columns to predict, which make a vector with the target")
    hidden: tuple[int, ...] = list_setting(0, "the number of units in each hidden layer", default=(64,), least=1)
    activation: str = setting("relu", "the function of a hidden unit", choices=ACTIVATIONS)
    loss: str = setting("cross_entropy", "the error of classes; squared has sigmoid outputs", choices=LOSSES)
    optimiser: str = setting("adam", "Adam, or gradient descent with momentum", choices=("adam", "sgd"))
    rate: float = setting(0.003, "the learning rate", least=0)
    momentum: float = setting(0.9, "how much of the last step is kept in the next", least=0, most=0.999)
    decay: float = setting(0.1, "the penalty on squared weights, against the error summed over all rows", least=0)
    batch: int = setting(0, "rows in each step; 0 is 32 to 256, by the size of the table", least=0)
    epochs: int = setting(500, "the most passes over the rows", least=1)
    stopping: str = setting(
        "auto",
        "which rows' error ends training; auto holds rows out if there are 2000 or more",
        choices=("auto", "held_out", "training", "never"),
    )
    held_out: float = setting(0.1, "the share of the rows that are held out", least=0.01, most=0.9)
    patience: int = setting(10, "stop after this many epochs with no progress", least=1)
    scale: str = setting("standard", "give numeric inputs mean 0 and deviation 1", choices=("standard", "none"))
