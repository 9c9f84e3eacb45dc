"""A relational task as a table, for the learners that know only tables. Its columns are named helper rules."""
