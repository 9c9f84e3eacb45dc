"""Numbers with a currency or a unit, and negative ones as accountants write them."""

import re
from typing import NamedTuple

from rulelearn.sources.decimal_marks import GROUP_MARKS, MINUS

_CODES = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
_OTHER_CURRENCIES = "₽ ₺ ₪ ₫ ₴ ₦ ₱ ฿ R$ A$ C$ HK$ NZ$ AUD BRL CAD CHF CNY CZK DKK HUF MXN NOK NZD PLN SEK ZAR kr zł Kč"
CURRENCIES = {**{each: each for each in [*_CODES.values(), *_OTHER_CURRENCIES.split()]}, **_CODES}
"""Each spelling with its usual one."""

_IN_ANY_CASE = "kg lb oz km cm ft yd ml km/h mph kcal bpm rpm min sec kWh kW hp cc dB psi ppm mmHg"
_IN_ONE_CASE = "% ‰ g mg µg t m mm mi l L s ms h ha m² m³ m2 m3 m/s °C °F Hz kHz MHz GHz kB KB MB GB TB"
UNITS = {
    **{each: each for each in _IN_ONE_CASE.split()},
    **{spelt: each for each in _IN_ANY_CASE.split() for spelt in (each, each.lower(), each.upper(), each.title())},
    "lbs": "lb",
    "mins": "min",
    "hr": "h",
    "hrs": "h",
    "L": "l",
    "m2": "m²",
    "m3": "m³",
}
"""Lone capitals such as A and V are left out: they mark seats and grades as often as amperes and volts."""

_AMOUNT = re.compile(
    rf"""(?P<sign>[-+{MINUS}]?) (?P<before>[^-+{MINUS}0-9.,\s]*) \s? (?P<inner>[-+{MINUS}]?)
    (?P<digits>[.,]?[0-9]+ (?:[.,{GROUP_MARKS}][0-9]+)* \.? (?:[eE][-+]?[0-9]+)?)
    (?P<trailing>-?) (?P<gap>\s?) (?P<after>[^-+0-9.,\s]\S{{0,4}})?""",
    re.VERBOSE,
)
_CENTS = re.compile(r"[.,][0-9]{2}$")


class Amount(NamedTuple):
    numeral: str
    """The sign and the digits, with their marks."""
    unit: str | None


def amount(text: str) -> Amount | None:
    """A text as a numeral and the usual spelling of its unit.

    >>> [tuple(amount(each)) for each in ("$1,200", "(12)", "12 %", "5 Kg", "3,50- EUR")]
    [('1,200', '$'), ('-12', None), ('12', '%'), ('5', 'kg'), ('-3,50', '€')]
    >>> amount("12A"), amount("1990s"), amount("5-")
    (None, None, None)
    """
    is_bracketed = text.endswith(")") and "(" in text
    parts = _AMOUNT.fullmatch(text[:-1].replace("(", "", 1) if is_bracketed else text)
    if not parts or (is_bracketed and text.index("(") > parts.start("digits")):
        return None
    sign, before, inner, digits, trailing, gap, after = parts.groups("")
    signs = sign + inner + trailing + ("-" if is_bracketed else "")
    is_ambiguous = (trailing and not _CENTS.search(digits)) or (after == "s" and not gap)  # a grade; a decade
    if len(signs) > 1 or (before and after) or is_ambiguous:
        return None
    unit = CURRENCIES.get(before or after) or UNITS.get(after)
    return None if (before or after) and not unit else Amount(signs.replace(MINUS, "-") + digits, unit)
