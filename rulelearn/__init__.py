"""Learn rules that you can read, edit and query, from facts or tables."""
