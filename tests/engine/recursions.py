"""Recursions that invent numbers. Each defines n/1, and a runaway's second line has the rule to blame."""

RING = "e(0, 1). e(1, 2). e(2, 3). e(3, 1). e(3, 4). "
CHAIN = "".join(f"e({at}, {at + 1}). e({at}, {at + 2}). " for at in range(20))
LENGTHS = "d(0, 0). n(N) :- d(_, N).\nd(Y, N) :- d(X, M), e(X, Y), N = M + 1"

RUNAWAY = {
    "counting": "n(0).\nn(Y) :- n(X), Y = X + 1.",
    "adding": "n(1). n(2).\nn(Z) :- n(X), n(Y), Z = X + Y.",
    "halving": "n(0). n(1).\nn(Z) :- n(X), n(Y), Z = (X + Y) / 2.",
    "idle tests": "n(1). n(2).\nn(Z) :- n(X), n(Y), X < Y, Z = X + Y, Z > 0.",
    "mutual": "n(0). n(X) :- m(X).\nm(Y) :- n(X), Y = X - 1.",
    "beside a bounded rule": "n(0). n(Y) :- n(X), X > -3, Y = X - 1.\nn(Y) :- n(X), Y = X + 1.",
    "walks": f"{RING}{LENGTHS}.",
    "joined walks": RING
    + "d(X, Y, 1) :- e(X, Y). n(N) :- d(_, _, N).\nd(X, Z, N) :- d(X, Y, A), d(Y, Z, B), N = A + B.",
}
BOUNDED = {
    "counting": ("n(0). n(Y) :- n(X), X < 20, Y = X + 1.", range(21)),
    "up to a value": ("n(0). n(Y) :- n(X), X != 20, Y = X + 1.", range(21)),
    "down": ("n(20). n(Y) :- n(X), X > 0, Y = X - 1.", range(21)),
    "by negative steps": ("s(-1). n(20). n(Y) :- n(X), s(S), Y = X + S, Y >= 0.", range(21)),
    "adding": ("n(1). n(Z) :- n(X), n(Y), Z = X + Y, Z <= 50.", range(1, 51)),
    "round a clock": ("n(0). n(Y) :- n(X), Y = (X + 1) mod 12.", range(12)),
    "until a fact": ("last(20). n(0). n(Y) :- n(X), not last(X), Y = X + 1.", range(21)),
    "mutual": ("n(0). n(Y) :- m(X), Y = X + 1. m(X) :- n(X), X < 20.", range(21)),
    "to its own bound": ("r(0, 20). r(J, N) :- r(I, N), I < N, J = I + 1. n(I) :- r(I, _).", range(21)),
    "paths": (f"{CHAIN}{LENGTHS}.", range(21)),
    "short walks": (f"{RING}{LENGTHS}, N <= 20.", range(21)),
}
