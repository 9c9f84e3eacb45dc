"""Values whose order is not that of their text or their floats, with goals that depend on it."""

MOMENTS = [
    "2024-05-01",
    "2024-05-01 00:00",
    "2024-05-01T00:00:00",
    "2024-05-01T08:00:00+09:00",
    "2024-04-30T22:00:00-04:00",
    "2024-05-01T06:00:00",
    "2024-05-01 12:00",
    "2024-05-01T12:00:00Z",
    "2024-05-01T21:00+09",
]
TIMES = "".join(f'at("{each}"). ' for each in MOMENTS)
TIME_GOALS = [
    *(f"at(X), at(Y), X {each} Y" for each in ("<", "<=")),
    'at(X), X <= "2024-05-01 06:00"',
    'at(X), "2024-05-01T15:00:00+09:00" < X',
    "at(X), Y = max { T : at(T), T < X }",
    "at(X), Y = min { T : at(T), T > X }",
    'at(X), Y = (days(X) - days("2024-05-01T09:00+09:00")) * 24, Y > 3',
]

WHOLE = [-(2**53) - 1, -(2**53), 3, 2**53 - 1, 2**53, 2**53 + 1, 2**53 + 2, 2**60 + 1, 2**60 + 3]
LARGE = "".join(f"n({each}). w({each}). " for each in WHOLE) + "w(pending). f(0.5). f(9007199254740992). f(1e30). "
"""w/1 has a word among them, and f/1 has fractions."""
LARGE_GOALS = [
    *(
        f"{first}(X), {second}(Y), X {each} Y"
        for first, second in ("nn", "ww", "wn", "nf")
        for each in ("<", ">=", "=")
    ),
    *(f"{name}(X), X {test}" for name in "nw" for test in ("> 9007199254740992", "<= 9007199254740993", "> 2.5")),
    *(f"Y = {each} {{ X : {name}(X) }}" for name in "nw" for each in ("min", "max", "sum")),
    *(f"{name}(X), X > 9007199254740992, X < 9007199254740994, Y = X + 2" for name in "nw"),
    "M = max { X : w(X) }, w(Y), Y < M",
]
