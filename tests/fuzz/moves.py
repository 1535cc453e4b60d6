"""Steps that make a new bound from ``b``. Each gives its call and the new meaning, or None."""

from fractions import Fraction
from typing import NamedTuple

from tests.fuzz import starts
from tests.fuzz.formulas import formula
from tests.fuzz.meaning import COUNT, POSITIVE, UNIT, Meaning, keywords
from tests.fuzz.notation import write

FRESH = ["u", "v", "w", "x", "z", "U", "V"]


class Move(NamedTuple):
    call: str
    meaning: Meaning
    ordinary: bool = True  # There is no reason to refuse it.
    objection: str = ""  # Why it must be refused.


def _free(meaning):
    return [name for name in meaning.domains if name not in (meaning.target, "delta", "epsilon")]


def _fresh(rng, meaning):
    return rng.choice([name for name in FRESH if name not in meaning.domains])


def subs_number(rng, meaning):
    names = [name for name in meaning.domains if name != meaning.target]
    point = meaning.draw(rng)
    if len(names) < 2 or point is None:
        return None
    name = rng.choice(names)
    value = {name: point[name]}
    return Move(f"b.subs({keywords(value)})", meaning.substitute(value))


def rename(rng, meaning):
    if not (free := _free(meaning)):
        return None
    name, new = rng.choice(free), _fresh(rng, meaning)
    return Move(
        f'b.subs({name}="{new}")', meaning.substitute({name: new}, {new: meaning.domains[name]})
    )


def subs_formula(rng, meaning):
    if not (free := [name for name in _free(meaning) if not meaning.domains[name].high]):
        return None
    name, new = rng.choice(free), _fresh(rng, meaning)
    domain, two = meaning.domains[name], Fraction(2)
    if not domain.whole:
        trends = {rng.choice(free): 1} if rng.random() < 0.4 else {}
        tree = formula(rng, trends | {new: rng.choice([1, -1])}, meaning.domains | {new: POSITIVE})
        if domain.low:
            tree = ("+", Fraction(domain.low), tree)
        after = meaning.substitute({name: tree}, {new: POSITIVE})
    elif rng.random() < 0.5:
        tree = rng.choice([("*", two, name), ("^", name, two), ("+", name, two)])
        # A limit that follows "if" is a requirement on the old value, and no domain of the name.
        is_required = not meaning.declared and domain.low > 1
        after = meaning.substitute({name: tree}, {name: COUNT} if is_required else {})
    else:
        # Only a monotone formula has a safe side to round to, and N always rounds down.
        trends = meaning.trends(name, rng)
        if len(trends) != 1 or (name == "N" and trends != {1}):
            return None
        tree = ("/", new, Fraction(rng.choice([2, 3])))
        after = meaning.but(loose=True).substitute({name: tree}, {new: POSITIVE})
    if _signed(tree):
        return None
    return Move(f'b.subs({name}="{write(tree)}")', after, ordinary=not after.loose)


def _signed(tree):
    """Whether it may be negative, which a default domain allows and a declared one does not."""
    return isinstance(tree, tuple) and (tree[0] in ("-", "log") or any(map(_signed, tree[1:])))


def subs_bound(rng, meaning):
    free = [name for name in _free(meaning) if meaning.domains[name] == POSITIVE]
    if not free or {"J", "s"} & set(meaning.domains):
        return None
    name = rng.choice(free)
    shared = meaning.share is not None and "delta" in meaning.domains
    senses = ["always", "probability"] if shared else ["always"]
    call, inner = starts.declared(rng, "part", ("J", "s"), 2, senses)
    if _signed(inner.formula):
        return None
    if "delta" in inner.domains:  # Within each case of a union, the two parts get half each.
        meaning = meaning.substitute({"delta": ("/", "delta", Fraction(2))})
        inner, meaning = inner.substitute({"delta": meaning.share}), meaning.but(share=None)
    domains = {n: d for n, d in inner.domains.items() if n != "part"}
    after = meaning.substitute({name: inner.formula}, domains)
    after = after.but(requires=after.requires + inner.requires)
    against = (1 if inner.upper else -1) in meaning.trends(name, rng)
    objection = f"a bound on that side of {name} can make it easier to meet" if against else ""
    return Move(f"b.subs({name}={call})", after, ordinary=False, objection=objection)


def union(rng, meaning):
    if meaning.domains.get("delta") != UNIT:
        return None
    counts = [name for name in _free(meaning) if meaning.domains[name].whole]
    k = rng.choice([Fraction(2), Fraction(10), Fraction(1000), *counts])
    argument = f'"{k}"' if isinstance(k, str) else k
    after = meaning.substitute({"delta": ("/", "delta", k)})
    return Move(f"b.union({argument})", after, ordinary=meaning.trends("delta", rng) == {1})


def read_back(rng, meaning):
    latex = rng.random() < 0.6
    text = "b.latex()" if latex else "str(b.condition)"
    if meaning.declared or meaning.loose or rng.random() < 0.6:
        return Move(f"sb.Bound.parse({text}, like=b)", meaning)
    if clauses := meaning.clauses(latex):
        text += f' + r"{clauses}"'
    guarantee = latex and meaning.guarantee
    reading = "guarantee" if guarantee else "condition"
    return Move(f'sb.Bound.parse({text}, reading="{reading}")', meaning.but(guarantee=guarantee))


def pickled(rng, meaning):
    return Move("pickle.loads(pickle.dumps(b))", meaning)


MOVES = [subs_number, rename, pickled, *[subs_formula, subs_bound, union, read_back] * 2]
