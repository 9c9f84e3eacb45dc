"""The search for the clause that best separates some examples: refinement, coverage, objective and strategy."""
