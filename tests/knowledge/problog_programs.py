"""Programs as ProbLog's users write them."""

PROGRAMS = {
    "negated head": r"0.6::sick. 0.5::\+sick :- jab. jab. query(sick).",
    "negated fact": r"well(1). well(2). 0.3::\+well(1). query(well(_)).",
    "certain negated head": r"0.6::up(1). 0.7::up(2). \+up(X) :- off(X). off(2). query(up(1)). query(up(2)).",
    "negated outcome": r"0.3::a; 0.6::b. 0.4::c. 0.5::\+a; 0.2::\+b :- c. d :- a. d :- b. query(a). query(d).",
    "negated recursion": r"""e(1, 2). e(2, 3). e(3, 2). r(1). 0.9::r(Y) :- r(X), e(X, Y). 0.2::\+r(X) :- e(X, _).
        query(r(_)).""",
    "query with a body": r"0.3::p(1). 0.5::p(X) :- X > 0, Y is X - 1, p(Y). n(0). n(1). n(3). query(p(X)) :- n(X).",
    "query left open": r"0.3::e(1, a). 0.4::e(1, b). 0.5::e(2, a). n(1). query(e(X, _)) :- n(X).",
    "negated query": r"0.3::p(1). n(1). n(2). query(\+p(X)) :- n(X).",
    "evidence with a body": r"""0.3::s(_). n(1). n(2). ill(X) :- s(X). ill(X) :- flu. 0.1::flu.
        evidence(ill(X)) :- n(X). evidence(s(X), false) :- n(X), X > 5. query(flu).""",
    "negated evidence": r"0.3::s(1). 0.4::s(2). a :- s(_). n(1). evidence(\+s(X)) :- n(X). query(a).",
    "evidence by name": r"0.3::s(1). 0.4::t. a :- s(1), t. seen(s(1)). evidence(A) :- seen(A). query(a).",
    "bound by the call": r"0.5::heads(Coin). two :- heads(a), heads(b), heads(a). query(two). query(heads(f(x))).",
    "outcomes bound by the call": r"0.2::h(C); 0.7::t(C). a :- h(1), t(2). a :- \+h(1), \+t(1). query(a).",
    "probability from the call": r"P::coin(P). a :- coin(0.2), \+coin(0.3). query(a).",
    "packing": r"""w(a, 5). w(b, 4). w(c, 2). P::pack(I) :- w(I, W), P is 1.0 / W.
        over([], L) :- L < 0. over([I|R], L) :- pack(I), w(I, W), M is L - W, over(R, M).
        over([I|R], L) :- \+pack(I), over(R, L). query(over([a, b, c], 5)).""",
    "arithmetic": r"1/3::a; 1/6::b. 1/N::c(N) :- a. query(b). query(c(4)).",
    "chain in time": r"""0.5::w(sun, 0); 0.5::w(rain, 0).
        0.6::w(sun, T); 0.4::w(rain, T) :- T > 0, S is T - 1, w(sun, S).
        0.2::w(sun, T); 0.8::w(rain, T) :- T > 0, S is T - 1, w(rain, S). query(w(_, 6)).""",
    "outcomes from the body": r"""next(a, b, c). next(b, a, c). next(c, a, b). 0.6::at(a, 0); 0.4::at(b, 0).
        0.7::at(X, T); 0.2::at(Y, T); 0.1::at(Z, T) :- T > 0, S is T - 1, next(X, Y, Z), at(X, S). query(at(c, 2)).""",
    "terms in answers": r"""0.4::in(_). sub([], []). sub([H|T], [H|S]) :- in(H), sub(T, S).
        sub([H|T], S) :- \+in(H), sub(T, S). query(sub([a, f(b)], _)).""",
    "grammar": r"""0.6::rule(N, stop); 0.4::rule(N, more). s([a|R], R, N) :- rule(N, stop).
        s([a|T], R, N) :- rule(N, more), s(T, R, s(N)). query(s([a, a, a], [], 0)).""",
    "blank in a negated term": r"0.3::p(f(1)). 0.4::p(f(2)). 0.5::p(g(1)). a :- \+p(f(_)). query(a).",
    "arrow": r"0.3::a; 0.5::b <- true. 0.4::c <- a. query(c).",
    "alternatives": r"0.3::a. 0.4::b. 0.5::c :- a; b. d :- (a, \+b; b, \+a). query(c). query(d).",
    "a draw for each alternative value": r"0.9::p(1). q(1). q(2). 0.5::c :- p(X); q(X). query(c).",
    "negated group": r"0.3::a(1). 0.4::a(2). 0.5::b(_). c :- \+ (a(X), b(X)). query(c).",
    "identity": r"0.3::a(X) :- X == b. query(a(b)). query(a(c)).",
    "certain findall": r"n(1). n(2). 1/N::a :- findall(X, n(X), L), length(L, N). query(a).",
    "lists": r""":- use_module(library(lists)). 0.3::on(X) :- member(X, [1, 2, 3]).
        two :- between(1, 3, X), on(X), on(Y), Y > X. query(two).""",
    "paths that keep a list": r""":- use_module(library(lists)). 0.6::e(1, 2). 0.5::e(2, 1). 0.4::e(2, 3). 0.1::e(1, 3).
        path(X, X, _). path(X, Y, Seen) :- e(X, Z), \+member(Z, Seen), path(Z, Y, [Z|Seen]). query(path(1, 3, [1])).""",
}
