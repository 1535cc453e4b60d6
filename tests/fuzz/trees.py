"""The oracle's own formulas: a Fraction, a name, or a tuple of an operator and its arguments.

Values are exact fractions for as long as they can be, and then mpmath numbers of 60 digits.
"""

import math
import operator
from fractions import Fraction

import mpmath

mp = mpmath.MPContext()
mp.dps = 60
CLOSE = mp.mpf(10) ** -35


class Undefined(Exception):
    """The formula has no real value here."""


class Unsure(Exception):
    """The digits at hand do not settle it."""


def inexact(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mp.mpf(x)


def exact(*values):
    return all(isinstance(value, Fraction) for value in values)


def alike(x, y):
    return (x, y) if exact(x, y) else (inexact(x), inexact(y))


def _add(x, y):
    x, y = alike(x, y)
    if not exact(x) and abs(x + y) < CLOSE * abs(x):
        raise Unsure
    return x + y


def at_most(x, y):
    return _add(y, -x) >= 0


def _divide(x, y):
    if y == 0:
        raise Undefined
    return operator.truediv(*alike(x, y))


def _moderate(x):
    if abs(x) > 10**12:
        raise Unsure
    return inexact(x)


def _power(x, y):
    whole = exact(y) and y.denominator == 1
    if (x < 0 and not whole) or (x == 0 and y < 0):
        raise Undefined
    if whole and exact(x) and abs(y) <= 12:
        return x**y
    return mp.power(inexact(x), _moderate(y))


def _sqrt(x):
    if exact(x) and x >= 0:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return _power(x, Fraction(1, 2))


def _log(x):
    if x <= 0:
        raise Undefined
    excess = _add(x, Fraction(-1))
    return mp.log1p(inexact(excess)) if abs(excess) < 1e-9 else mp.log(inexact(x))


def _log1p(x):
    return mp.log1p(inexact(x)) if abs(x) < 1e-9 else _log(_add(x, Fraction(1)))


def floor(x):
    if exact(x):
        return Fraction(math.floor(x))
    if abs(x) > 10**30:
        return x
    if abs(x - mp.nint(x)) < CLOSE * abs(x):
        raise Unsure
    return Fraction(int(mp.floor(x)))


def _lambert(x, branch=0):
    value = mp.lambertw(inexact(x), int(branch))
    if mp.im(value) != 0 or mp.isinf(value):
        raise Undefined
    return mp.re(value)


def _flat(function):
    """An odd function that is 1 to every digit from 100 on."""
    return lambda x: function(max(-100, min(100, inexact(x))))


OPERATORS = {
    "+": _add,
    "-": lambda x, y: _add(x, -y),
    "*": lambda x, y: operator.mul(*alike(x, y)),
    "/": _divide,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": _sqrt,
    "log": _log,
    "log2": lambda x: _log(x) / mp.ln2,
    "log1p": _log1p,
    "exp": lambda x: mp.exp(_moderate(x)),
    "min": lambda *xs: min(xs, key=inexact),
    "max": lambda *xs: max(xs, key=inexact),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "erf": _flat(mp.erf),
    "tanh": _flat(mp.tanh),
    "cosh": lambda x: mp.cosh(_moderate(x)),
    "normal_cdf": lambda x: mp.ncdf(_moderate(min(inexact(x), 100))),
    "LambertW": _lambert,
}


def evaluate(tree, point):
    if isinstance(tree, tuple):
        return OPERATORS[tree[0]](*(evaluate(part, point) for part in tree[1:]))
    return point[tree] if isinstance(tree, str) else tree


def names(tree):
    if isinstance(tree, tuple):
        return set().union(*map(names, tree[1:]))
    return {tree} if isinstance(tree, str) else set()


def replace(tree, values):
    if isinstance(tree, tuple):
        return (tree[0], *(replace(part, values) for part in tree[1:]))
    return values.get(tree, tree) if isinstance(tree, str) else tree
