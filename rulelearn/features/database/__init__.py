"""Attributes of a table's rows that are found along the links of a database, with the helper rules that define them."""
