"""Programs and models as SQL, built as sqlglot's trees so that no text of the user's is ever read as SQL."""
