"""A small league with a history: players enter matches, score in them, and are now and then fined for a score."""

import csv
import random
from datetime import datetime, timedelta


def write_league(folder, seed, matches=24, players=6):
    """A player wins when in form, which shows in the points of the latest matches. Some cells are empty."""
    draw, forms = random.Random(seed), [False] * players
    tables = {
        "players": [["id", "hand", "born"]],
        "matches": [["id", "start", "court"]],
        "entries": [["id", "match_id", "player_id", "won"]],
        "scores": [["id", "match_id", "player_id", "points", "tries", "shot"]],
        "fines": [["id", "score_id", "issued", "amount"]],
    }

    def add(table, *cells):
        tables[table].append([len(tables[table]), *cells])
        return len(tables[table]) - 1

    for player in range(players):
        add("players", draw.choice(["left", "right"]), f"{1980 + player}-0{draw.randint(1, 9)}-17")
    start = datetime(2019, 1, 1)
    for _ in range(matches):
        start += timedelta(days=draw.choice([7, 30, 90]), hours=draw.randrange(24))
        match = add("matches", start.isoformat(), draw.choice(["clay", "grass"]))
        for player in draw.sample(range(players), players - 2):
            forms[player] ^= draw.random() < 0.1
            add("entries", match, player + 1 if draw.random() < 0.98 else "", "yes" if forms[player] else "no")
            for _ in range(draw.choice([1, 1, 2])):
                points = round(draw.gauss(3 + 4 * forms[player], 1), 1) if draw.random() < 0.9 else ""
                score = add("scores", match, player + 1, points, draw.randrange(4), draw.choice(["lob", "smash"]))
                for _ in range(draw.choice([0, 0, 1, 2])):
                    add("fines", score, (start + timedelta(draw.randrange(60))).date(), draw.randrange(1, 500) / 10)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
