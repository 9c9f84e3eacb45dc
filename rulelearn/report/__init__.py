"""A model and its figures as one HTML page, to hand to someone who has no rulelearn."""
