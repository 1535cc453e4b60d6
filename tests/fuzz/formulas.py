"""Random formulas: mostly positive and monotone in each name, as in papers, and some not."""

from fractions import Fraction

from tests.fuzz import trees

ONE = Fraction(1)
CONSTANTS = [Fraction(c) for c in ("2", "2", "3", "4", "8", "0.5", "1.5", "10", "0.1")]
POWERS = [Fraction(c) for c in ("2", "2", "3", "1.5", "0.25")]
COMMON = ["sqrt"] * 6 + ["log1p"] * 4 + ["^"] * 3 + ["scale"] * 5 + ["shift"] * 2
RARE = ["exp", "ceil", "ceil", "floor", "erf", "tanh", "cosh", "normal_cdf", "LambertW"]
JOINS = ["+"] * 5 + ["*"] * 7 + ["min", "max"]


def formula(rng, trends, domains):
    """A formula that grows with the names whose trend is 1, and shrinks with the rest."""
    wild = rng.random() < 0.15
    leaves = list(trends.items())
    if rng.random() < 0.4:
        name, trend = rng.choice(leaves)
        leaves.append((name, -trend if wild else trend))
    rng.shuffle(leaves)
    return _grow(rng, leaves, domains, wild)


def _grow(rng, leaves, domains, wild):
    if len(leaves) == 1:
        return _leaf(rng, *leaves[0], domains, wild)
    cut = rng.randrange(1, len(leaves))
    left, right = leaves[:cut], leaves[cut:]
    op = "-" if wild and rng.random() < 0.3 else rng.choice(JOINS)
    if op == "*" and all(trend < 0 and name != "delta" for name, trend in right):
        op, right = "/", [(name, -trend) for name, trend in right]
    tree = (op, _grow(rng, left, domains, wild), _grow(rng, right, domains, wild))
    return _wrap(rng, tree, wild)


def _leaf(rng, name, trend, domains, wild):
    if name == "delta":
        return ("log", ("/", Fraction(rng.choice([1, 2, 4])), name))
    if trend > 0 and domains[name].low >= 2 and rng.random() < 0.5:
        return (rng.choice(["log", "log", "log2"]), name)
    tree = _wrap(rng, name, wild)
    if trend > 0:
        return tree
    return ("exp", ("neg", tree)) if rng.random() < 0.06 else ("/", rng.choice(CONSTANTS), tree)


def _wrap(rng, tree, wild):
    if rng.random() < 0.55:
        return tree
    op = rng.choice(RARE if rng.random() < 0.14 else COMMON)
    if wild and rng.random() < 0.3:
        op = "log"
    if op == "^":
        return ("^", tree, rng.choice(POWERS))
    if op == "scale":
        return ("*", rng.choice(CONSTANTS), tree)
    if op == "shift":
        return ("+", tree, rng.choice(CONSTANTS))
    return ("floor", ("+", tree, ONE)) if op == "floor" else (op, tree)


def variant(rng, tree):
    """The formula with one part changed, to make a claim about it that may be true or false."""
    if isinstance(tree, tuple) and rng.random() < 0.65:
        places = [i for i in range(1, len(tree)) if trees.names(tree[i])]
        if places:
            i = rng.choice(places)
            return (*tree[:i], variant(rng, tree[i]), *tree[i + 1 :])
    match tree:
        case ("sqrt", ("+", x, y)):
            return ("+", ("sqrt", x), ("sqrt", y))
        case ("log1p" | "tanh" | "LambertW" | "ceil" | "floor", x):
            return x
        case ("max", x, y):
            return ("+", x, y)
        case ("min", x, _):
            return x
    if rng.random() < 0.3:
        return ("+", tree, rng.choice(CONSTANTS))
    return ("*", Fraction(rng.choice(["2", "1.001", "0.999999", "0.5"])), tree)
