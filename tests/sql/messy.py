"""Columns as people and programs write them."""

import csv
import random
from datetime import datetime, timedelta

MARKERS = ["NA", "n/a", "?", "-", ".", "--", "NULL", "\\N", "nan", "#DIV/0!", "", "  "]
WORDS = ["pending", "pending", "Pending", "it's", "inf", "two\nlines"]


def _amount(template, scale=100, marks=",."):
    def spell(chance):
        size = chance.choice([1, 30, 5000, 3_000_000])
        digits = f"{chance.randrange(size * scale) / scale:,.{2 if scale > 1 else 0}f}"
        return chance.choice(template.split("|")).format(digits.translate(str.maketrans(",.", marks)))

    return spell


def _date(*formats, step=86400):
    def spell(chance):
        moment = datetime(1961, 1, 1) + timedelta(seconds=step * chance.randrange(2_000_000_000 // step))
        bare = {"%-d": moment.day, "%-m": moment.month, "%-I": (moment.hour - 1) % 12 + 1}
        form = chance.choice(formats)
        for field, number in bare.items():
            form = form.replace(field, str(number))
        return moment.strftime(form)

    return spell


def _one_of(*texts):
    return lambda chance: chance.choice(texts)


NUMBERS = {
    "whole": lambda chance: str(chance.randint(-50, 2_000_000_000)),
    "whole with a point": lambda chance: f"{chance.randint(-5, 5000)}{chance.choice(['', '.0'])}",
    "long": lambda chance: str(1_700_000_000_000_000_000 + chance.randrange(100_000)),
    "fractions": lambda chance: chance.choice(["{:.2f}", "{:+.1f}", "{:.3e}", "{}"]).format(chance.gauss(0, 90)),
    "dollars": _amount("${}|(${})|-${}|USD {}|{}"),
    "euros": _amount("{} €|\N{MINUS SIGN}{} €|{}\N{NO-BREAK SPACE}EUR", marks=".,"),
    "decimal commas": _amount("{}|-{}", marks=" ,"),
    "per cent": lambda chance: f"{chance.randrange(100_000) / 100}{chance.choice(['%', ' %'])}",
    "weights": lambda chance: f"{chance.randrange(90_000)} {chance.choice(['kg', 'KG'])}",
}
DATES = {
    "days": _date("%Y-%m-%d"),
    "seconds": _date("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", step=3600 * 6),
    "zones": _date(
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M+09:00", "%Y-%m-%dT%H:%M:%S.250-0330", "%Y-%m-%d %H:%M:%S.000+05"),
        *("%Y-%m-%d", "%Y-%m-%d 00:00:00 UTC", "%Y-%m-%d 00:00:00.5"),
        step=1,
    ),
    "month first": _date("%-m/%-d/%Y"),
    "month first with times": _date("%-m/%-d/%Y %-I:%M %p", "%m/%d/%Y %H:%M:%S", step=60),
    "day first": _date("%d/%m/%Y", "%Y-%m-%d"),
    "short years": _date("%d.%m.%y"),
    "month names": _date("%d-%b-%y", "%B %-d, %Y", "%-d %b %Y"),
    "year first": _date("%Y/%-m/%-d", "%Y/%-m/%-d %H:%M", step=60),
}
SYMBOLS = {
    "categories": _one_of("yes", "yes", "Yes", "no", "NO", "New York", "New  York", "Zürich", "Zu\u0308rich", "NA"),
    "truths": _one_of("yes", "no"),
    "codes": _one_of("AA", "Aa", "aa", "CO", "Co"),
    "rooms": _one_of("1", "2", "2.5", "3+", "1.50", "-0", "+4", "1e3", "0.00001"),
    "postcodes": lambda chance: f"{chance.randrange(20_000):05}",
    "times": _one_of("09:30", "18:00", "23:59"),
}
SPELLERS = NUMBERS | DATES | SYMBOLS


def column(name, seed, size=40):
    """Seed 0 gives a clean one. Later ones are padded and have markers, and odd ones words too."""
    chance = random.Random(f"{name} {seed}")
    cells = [SPELLERS[name](chance) for _ in range(size)]
    strays = [*MARKERS, *(WORDS if seed % 2 else ()), *(["2023-02-29"] if seed % 2 and name in DATES else ())]
    for row in chance.sample(range(size), 8 if seed else 0):
        cells[row] = chance.choice([f" {cells[row]}\t", f"\N{NO-BREAK SPACE}{cells[row]}", *chance.sample(strays, 4)])
    return cells


def saved(path, cells):
    """As the column x, beside a key."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "x"), *enumerate(cells, 1)])
    return path
