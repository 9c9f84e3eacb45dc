"""What PostgreSQL calls a table or a column that was created without quotes. The others ignore the case of a name."""

import re
import string

_UNQUOTED = re.compile(r"[A-Za-z_\x80-\U0010ffff][A-Za-z0-9_$\x80-\U0010ffff]*")
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_RESERVED = """
    all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate collation
    column concurrently constraint create cross current_catalog current_date current_role current_schema current_time
    current_timestamp current_user default deferrable desc distinct do else end except false fetch for foreign freeze
    from full grant group having ilike in initially inner intersect into is isnull join lateral leading left like limit
    localtime localtimestamp natural not notnull null offset on only or order outer overlaps placing primary references
    returning right select session_user similar some symmetric table tablesample then to trailing true union unique
    user using variadic verbose when where window with
"""


def folded(name: str) -> str:
    """A name that needs quotes must have had them, and so keeps its case.

    >>> [folded(each) for each in ("Sales", "Größe", "Unit Price", "Order")]
    ['sales', 'größe', 'Unit Price', 'Order']
    """
    lower = name.translate(_LOWER_CASE)
    return lower if _UNQUOTED.fullmatch(name) and lower not in _RESERVED.split() else name
