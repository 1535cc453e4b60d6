"""Random claims, and their values by mpmath alone.

A formula is text in Python syntax, which the oracle runs as Python, so that neither SymPy nor the
library has a say in what it means or where it is defined.
"""

import random
import re
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120
TOLERANCE = mp.mpf(10) ** -50


class Undefined(Exception):
    pass


class TooLarge(Exception):
    pass


def _log(x):
    if x <= 0:
        raise Undefined
    return mp.log(x)


def _sqrt(x):
    if x < -TOLERANCE:
        raise Undefined
    return mp.sqrt(max(x, 0))


def _exp(x):
    if abs(x) > 10**6:
        raise TooLarge
    return mp.exp(x)


def _kl(q, p):
    if not (0 <= q <= 1 and 0 <= p <= 1):
        raise Undefined
    return sum(a * mp.log(a / b) if b else mp.inf for a, b in ((q, p), (1 - q, 1 - p)) if a)


def _real(x):
    if isinstance(x, mp.mpc) or mp.isinf(x):
        raise Undefined
    return x


def _floor(x):
    nearest = mp.nint(x)
    return nearest if abs(x - nearest) < TOLERANCE else mp.floor(x)


FUNCTIONS = {
    "log": _log, "sqrt": _sqrt, "exp": _exp, "kl": _kl, "abs": abs, "min": min, "max": max,
    "floor": _floor, "ceil": lambda x: -_floor(-x), "real": _real,
}  # fmt: skip


def value(formula, point):
    """The value of a formula from ``Maker``, whose whole numbers stand in brackets."""
    names = {name: mp.mpf(x.numerator) / x.denominator for name, x in point.items()}
    try:
        result = eval(
            formula.replace("[", "num(").replace("]", ")"), {**FUNCTIONS, **names, "num": mp.mpf}
        )
    except ZeroDivisionError:
        raise Undefined from None
    return result


def typed(formula):
    return formula.replace("[", "(").replace("]", ")").replace("real(", "(")


def margin(small, large, point):
    """``large - small``, which is 0 if rounding could explain it."""
    a, b = value(small, point), value(large, point)
    if mp.isinf(a) or mp.isinf(b):
        return b - a
    return 0 if abs(b - a) <= TOLERANCE * (1 + abs(a) + abs(b)) else b - a


def holds(claim, point):
    small, relation, large = claim
    gap = margin(small, large, point)
    return gap > 0 if relation == "<" else gap >= 0


_SIZES = "0 1/1024 1/16 1/4 3/8 1/2 5/8 3/4 15/16 1023/1024 1 17/16 3/2 2 5/2 3 4 7 16 40"
VALUES = [Fraction(size) * side for size in _SIZES.split() for side in (1, -1)]


class Maker:
    """Claims that survive a few trial points, so that many are true and many fail narrowly."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = self.random.choice([["x"], ["x"], ["x", "y"], ["x", "y"], ["x", "N"]])
        self.assumptions = [a for name in self.names if name != "N" for a in self._range(name)]
        if self.random.random() < 0.35:
            self.assumptions.append((self.formula(1), self._relation(), self.formula(1)))

    def _relation(self):
        return self.random.choice(["<=", "<=", "<"])

    def _range(self, name):
        lo, hi = self.random.choice(
            [
                (None, None),
                (0, None),
                (0, None),
                (0, 1),
                (0, 1),
                (1, None),
                (None, 0),
                (-1, 1),
                (-1, 2),
            ]
        )
        ends = [(f"[{lo}]", self._relation(), name), (name, self._relation(), f"[{hi}]")]
        return [fact for fact, end in zip(ends, (lo, hi), strict=True) if end is not None]

    def formula(self, depth):
        choice = self.random.choice
        if depth == 0:
            return choice([*self.names * 5, "[1]", "[1]", "[2]", "[3]", "([1]/[2])", "[-1]"])
        template = choice(
            [
                *["({0} + {1})", "({0} - {1})", "({0}*{1})"] * 3, "({0}/{1})", "({0})**[2]",
                "({0})**[3]", "exp({0})", "exp(-{0})", "log({0})", "log([1] + {0})", "sqrt({0})",
                "abs({0})", "min({0}, {1})", "max({0}, {1})", "({0}/([1] + {1}))", "([1] - {0})",
                choice(["floor({0})", "ceil({0})", "kl({0}, {1})",
                        "real(({2})**({3}))", "real(({2})**([1]/[3]))"]),
            ]
        )  # fmt: skip
        parts = [self.formula(self.random.randint(max(depth - 2, 0), depth - 1)) for _ in range(2)]
        return template.format(*parts, self.formula(0), self.formula(0))

    def points(self, count):
        """Points that meet the assumptions."""
        for _ in range(count):
            point = {name: self.random.choice(VALUES) for name in self.names}
            if "N" in point:
                point["N"] = Fraction(self.random.choice([1, 1, 2, 3, 4, 9, 30]))
            if self.admits(point):
                yield point

    def admits(self, point):
        try:
            return all(holds(fact, point) for fact in self.assumptions)
        except (Undefined, TooLarge):
            return False

    def claim(self):
        """None if the assumptions are hard to meet."""
        points = list(self.points(self.random.choice([8, 16, 40])))
        for _ in range(60 if points else 0):
            small, large = (self.formula(self.random.randint(1, 3)) for _ in range(2))
            try:
                if self.random.random() < 0.6:
                    # Make it tight at one of the points.
                    place = self.random.choice(points)
                    large = f"({large} + {self._at(small, place)} - {self._at(large, place)})"
                claim = small, self._relation(), large
                if re.search(r"\b[xyN]\b", small) and all(holds(claim, at) for at in points):
                    return claim
            except (Undefined, TooLarge):
                continue
        return None

    def _at(self, formula, point):
        names = {name: f"([{x.numerator}]/[{x.denominator}])" for name, x in point.items()}
        return re.sub(r"\b[xyN]\b", lambda match: names[match[0]], formula)


def words(claim):
    return typed(" ".join(claim))
