"""How well a learner or a model predicts what it has not seen: folds, metrics and significance."""
