"""Text to clauses and back, and what makes a program well formed. Knows no arrays."""
