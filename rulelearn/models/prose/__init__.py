"""What a rule over linked tables says, in plain words: for the comments of a model, and for its report."""
