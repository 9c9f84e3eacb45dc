"""How large one clause may be. Within these bounds, any part of it can be walked by recursion."""

MAX_DEPTH = 100
"""Brackets inside brackets, and operations inside operations: `A + B + C` is two deep."""

MAX_NESTING = 20
"""Control constructs inside one another. A chain of alternatives or of conditions is one."""

MAX_ARITY = 1000
"""The arguments of an atom, and the terms of an aggregate."""

MAX_LITERALS = 500
"""The literals of a rule or goal, with those inside its aggregates and control constructs."""
