"""Seeded random programs: stratified, safe, and finite."""

import random

VARIABLES = "WXYZ"


class RandomProgram:
    """With `portable`, it keeps to what clingo reads with the same meaning once `count` is spelt `#count`."""

    def __init__(self, seed, portable=False):
        self.chance, self.portable = random.Random(seed), portable
        self.constants = [0, 1, 2, 3, 4] if portable else self.chance.choice([[0, 1, 2, 3, 4], [-2, 0, 1, 2.5, 10**12]])
        self.arities = {"item": 1, "link": 2, "edge": 2, "wide": 3}
        self.lines = [self.fact(name) for name, arity in self.arities.items() for _ in range(4 * arity)]
        for level in range(3):
            self.stratum(level)
        self.text = "\n".join(self.lines)

    def fact(self, name):
        return self.written(name, self.chance.choices(self.constants, k=self.arities[name])) + "."

    def written(self, name, terms):
        return f"{name}({', '.join(map(str, terms))})" if terms else name

    def stratum(self, level):
        lower = list(self.arities)
        if not self.portable and self.chance.random() < 0.3:
            name = f"first{level}"
            self.arities[name] = 2
            self.lines += [f":- ordered({name}/2).", *(self.rule(name, lower, lower) for _ in range(3))]
            return
        own = [f"p{level}", f"q{level}"][: self.chance.randint(1, 2)]
        self.arities |= {name: self.chance.choice([0, 1, 2, 2, 2, 3]) for name in own}
        for name in own:
            self.lines += [self.rule(name, lower, lower), self.rule(name, [*own, *own, *lower[-3:], "edge"], lower)]
            if self.arities[name] == 2 and self.chance.random() < 0.5:
                bodies = [f"edge(X, Z), {name}(Z, Y)", f"{name}(X, Z), link(Z, Y)", f"{name}(X, Z), {name}(Z, Y)"]
                self.lines[-1] = f"{name}(X, Y) :- {self.chance.choice(bodies)}."
            if self.chance.random() < 0.2:
                self.lines.append(self.fact(name))

    def atom(self, names, terms):
        name = self.chance.choice(names)
        pool = [*terms * 4, self.chance.choice(self.constants)]
        return self.written(name, self.chance.choices(pool, k=self.arities[name]))

    def rule(self, name, usable, lower):
        pick = self.chance.choice
        body = [self.atom(usable, [*VARIABLES, "_"]) for _ in range(self.chance.randint(1, 3))]
        bound = [each for each in VARIABLES if each in "".join(body)] or [1]
        extras = [
            f"not {self.atom(lower, [*bound, '_'])}",
            f"{pick(bound)} {pick(['<', '<=', '!=', '=', '>'])} {pick([*bound, 2])} {pick(['', '+ 1', '* 2'])}",
            self.aggregate(lower, bound),
            f"M = {pick(bound)} - {pick(bound)}, M < 3, M > 0" + ("" if self.portable else ", M mod 1 = 0"),
        ]
        body += [extra for extra in extras if self.chance.random() < 0.25]
        bound += [each for each in "NM" if f"{each} = " in " ".join(body)]
        self.chance.shuffle(body)
        return f"{self.atom([name], bound)} :- {', '.join(body)}."

    def aggregate(self, lower, bound):
        pick = self.chance.choice
        function = pick(["count", "sum"] if self.portable else ["count", "sum", "min", "max", "mean"])
        terms = "A, B :" if self.portable else pick(["A, B :", "A, A :", "A :", "" if function == "count" else "B :"])
        return f"N = {function} {{ {terms} link(A, B), {self.atom(lower, ['A', 'B', '_', pick(bound)])} }}, N <= 6"

    def goals(self, name):
        """Terms for calls with each argument bound, with all of them, and lastly with none."""
        free = [f"V{place}" for place in range(self.arities[name])]
        for place in range(len(free)):
            yield [*free[:place], self.chance.choice(self.constants), *free[place + 1 :]]
        yield self.chance.choices(self.constants, k=len(free))
        yield free
