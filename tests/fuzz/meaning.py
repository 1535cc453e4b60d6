"""What a bound means, kept apart from the library and carried through each step."""

import dataclasses
from dataclasses import dataclass
from fractions import Fraction

from tests.fuzz import trees
from tests.fuzz.notation import number, write

HOLDS, FAILS, OUTSIDE, UNSURE = "holds", "fails", "outside", "unsure"


def rounded(value, digits=3):
    return Fraction(f"{float(value):.{digits}g}")


@dataclass(frozen=True)
class Domain:
    """Whole numbers from ``low`` on, or real ones strictly between ``low`` and ``high``."""

    low: int = 0
    high: int | None = None
    whole: bool = False

    def __contains__(self, x):
        if self.whole:
            return x >= self.low
        return x > self.low and (self.high is None or x < self.high)

    def draw(self, rng):
        if self.whole:
            return self.low + rounded(int(10 ** rng.uniform(-0.2, rng.choice([1, 2, 4]))))
        top = -0.05 if self.high else 1.3
        return self.low + rounded(10 ** rng.uniform(-2, top), rng.choice([1, 2]))

    def clauses(self, name, latex=False):
        name = write(name, latex)
        if self.whole:
            whole = rf"{name} \in \mathbb N" if latex else f"{name} whole"
            return [whole, f"{name} >= {self.low}"] if self.low > 1 else [whole]
        return [f"{self.low} < {name}" + (f" < {self.high}" if self.high else "")]


POSITIVE, UNIT, COUNT = Domain(), Domain(high=1), Domain(1, whole=True)


@dataclass(frozen=True)
class Meaning:
    """``formula <= limit`` if ``upper``, or the reverse. ``limit`` is linear in ``target``."""

    formula: object
    limit: object
    target: str
    upper: bool
    domains: dict
    requires: tuple = ()  # Pairs of a smaller and a larger side.
    guarantee: bool = True
    declared: bool = False
    share: object = "delta"  # The chance left to each case of a union; None once it is split.
    loose: bool = False  # A count was rounded, so the library may be safer than this.

    def but(self, **changes):
        return dataclasses.replace(self, **changes)

    def slack(self, point):
        formula, limit = (trees.evaluate(side, point) for side in (self.formula, self.limit))
        return trees.OPERATORS["-"](*((limit, formula) if self.upper else (formula, limit)))

    def state(self, point):
        """How it stands at a point, whatever the domains of the names."""
        try:
            for sides in self.requires:
                if not trees.at_most(*(trees.evaluate(side, point) for side in sides)):
                    return OUTSIDE
            return HOLDS if self.slack(point) >= 0 else FAILS
        except trees.Undefined:
            return OUTSIDE
        except trees.Unsure:
            return UNSURE

    def substitute(self, values, new_domains=()):
        """Put trees in place of names, all at once. The limits of a name pass to its tree."""
        requires = [tuple(trees.replace(side, values) for side in pair) for pair in self.requires]
        for name, tree in values.items():
            domain = self.domains[name]
            if isinstance(tree, tuple) and domain.low and not self.loose:
                requires.append((Fraction(domain.low), tree))
        used = set().union(*map(trees.names, values.values()))
        domains = {n: d for n, d in self.domains.items() if n not in values or n in used}
        return self.but(
            formula=trees.replace(self.formula, values),
            limit=trees.replace(self.limit, values),
            target=values[self.target] if values.get(self.target) in list(used) else self.target,
            requires=tuple(requires),
            share=trees.replace(self.share, values),
            domains=domains | dict(new_domains),
        )

    def draw(self, rng):
        """A point at which it applies, near its edge if one is found; or None."""
        found = None
        for _ in range(12):
            point = {name: domain.draw(rng) for name, domain in self.domains.items()}
            if self.state(point) not in (HOLDS, FAILS):
                continue
            found = point
            unit = trees.evaluate(self.limit, point | {self.target: Fraction(1)})
            edge = trees.evaluate(("/", self.formula, unit), point)
            if not 1e-12 < edge < 1e12:
                continue
            domain = self.domains[self.target]
            edge = rounded(float(edge) * rng.choice([1, 1, 0.7, 1.6]))
            near = point | {self.target: trees.floor(edge) if domain.whole else edge}
            if near[self.target] in domain and self.state(near) in (HOLDS, FAILS):
                return near
        return found

    def trends(self, name, rng):
        """The signs with which the slack is seen to move as a name grows."""
        signs = set()
        for _ in range(12):
            point = {n: domain.draw(rng) for n, domain in self.domains.items()}
            other = point | {name: self.domains[name].draw(rng)}
            if {self.state(point), self.state(other)} <= {HOLDS, FAILS}:
                before, after = trees.alike(self.slack(point), self.slack(other))
                if point[name] != other[name] and abs(after - before) > abs(before) / 10**20:
                    signs.add(1 if (after > before) == (other[name] > point[name]) else -1)
        return signs

    def clauses(self, latex=False):
        """The ``if ...`` that states what the defaults do not."""
        clauses = [f"{write(a, latex)} <= {write(b, latex)}" for a, b in self.requires]
        for name, domain in self.domains.items():
            if not self.declared and domain != POSITIVE and name not in ("N", "delta"):
                clauses += domain.clauses(name, latex)
        return " if " + " and ".join(clauses) if clauses else ""


def keywords(point):
    """Values as the arguments of a call."""
    return ", ".join(
        f"{name}={[number(x) for x in value] if isinstance(value, list) else number(value)}"
        for name, value in point.items()
    )
