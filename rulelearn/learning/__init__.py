"""From a request to a model: the task, the learner that fits it, and the model file."""
