"""Programs and models as SQL, built as sqlglot's trees so that no text of the user's is ever read as SQL."""

from rulelearn.export.sql.operands import Dialect, InexpressibleError
from rulelearn.export.sql.queries import goal_sql, model_sql

__all__ = ["Dialect", "InexpressibleError", "goal_sql", "model_sql"]
