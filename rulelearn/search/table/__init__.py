"""The case with no join, in which a histogram scores all refinements at once."""
