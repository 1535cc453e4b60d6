"""The bounds from which a walk starts: the call that parses each, and what it means."""

from tests.fuzz.formulas import formula
from tests.fuzz.meaning import COUNT, POSITIVE, UNIT, Domain, Meaning
from tests.fuzz.notation import write

REALS, COUNTS = ["a", "b", "alpha", "beta"], ["T", "K"]


def _domain(rng, name):
    if name in ("N", "delta", "epsilon"):
        return {"N": COUNT, "delta": UNIT, "epsilon": POSITIVE}[name]
    if name in (*COUNTS, "J"):
        return rng.choice([COUNT, COUNT, Domain(2, whole=True), POSITIVE])
    return rng.choice([POSITIVE] * 4 + [UNIT, Domain(1)])


def _meaning(rng, target, fixed, pool, most, **traits):
    trends = fixed | {name: rng.choice([1, 1, -1]) for name in rng.sample(pool, most)}
    domains = {name: _domain(rng, name) for name in trends}
    if "delta" in trends and not traits["upper"]:  # A smaller delta weakens a lower bound too.
        rest = {name: trend for name, trend in trends.items() if name != "delta"}
        tree = ("/", formula(rng, rest, domains), formula(rng, {"delta": -1}, domains))
    else:
        tree = formula(rng, trends, domains)
    free = [name for name in trends if name != "delta" and not domains[name].high]
    requires = (tuple(rng.sample(free, 2)),) if len(free) > 1 and rng.random() < 0.1 else ()
    domains[target] = {"N": COUNT, "delta": UNIT}.get(target, POSITIVE)
    return Meaning(tree, target, target, domains=domains, requires=requires, **traits)


def _parse(rng, meaning, options="", *, bare=False, flipped=False):
    latex = rng.random() < 0.4
    less, more = (r"\le", r"\ge") if latex else ("<=", ">=")
    text, target = write(meaning.formula, latex), write(meaning.target, latex)
    if flipped:
        text = f"{text} {less if meaning.upper else more} {target}"
    elif not bare:
        text = f"{target} {less if meaning.upper == meaning.guarantee else more} {text}"
    return f'sb.Bound.parse(r"{text}{meaning.clauses(latex)}"{options})'


def guarantee(rng):
    fixed = {"delta": -1} if rng.random() < 0.4 else {}
    if rng.random() < 0.4:
        target = rng.choice(["y", "epsilon"])
        upper = target == "epsilon" or rng.random() < 0.6
        meaning = _meaning(rng, target, fixed | {"N": -1}, REALS, rng.randint(1, 2), upper=upper)
        bare = target == "epsilon"
        return _parse(rng, meaning, "" if bare else ', reading="guarantee"', bare=bare), meaning
    upper = rng.random() < 0.7
    meaning = _meaning(rng, "R_T", fixed | {"T": 1}, [*REALS, "K"], rng.randint(1, 2), upper=upper)
    return _parse(rng, meaning), meaning


def sample_size(rng):
    fixed = {"epsilon": -1} | ({"delta": -1} if rng.random() < 0.7 else {})
    meaning = _meaning(rng, "N", fixed, REALS + COUNTS, 1, upper=True, guarantee=False)
    return _parse(rng, meaning), meaning


def tail(rng):
    meaning = _meaning(rng, "delta", {"N": 1, "epsilon": 1}, REALS, 1, upper=True, guarantee=False)
    domain = _domain(rng, "K")
    meaning = meaning.but(
        formula=("*", formula(rng, {"K": 1}, {"K": domain}), ("exp", ("neg", meaning.formula))),
        domains=meaning.domains | {"K": domain},
    )
    return _parse(rng, meaning, flipped=True), meaning


def _parameter(rng, name, domain):
    text = f"({domain.low}, {domain.high})" if domain.high else f"{name} > {domain.low}"
    options = "" if domain == POSITIVE else f', domain="{text}"'
    if domain.whole:
        options = f', whole=True, domain="{name} >= {domain.low}"'
    if name in COUNTS and rng.random() < 0.6:
        options += f', role="{"size" if name == "T" else "capacity"}"'
    return f'sb.Parameter("{name}", "the {name}"{options})'


def declared(rng, target="loss", pool=(*REALS, *COUNTS), most=3, senses=None):
    sense = rng.choice(senses or ["always", "expectation", "probability"])
    upper = rng.random() < 0.65
    fixed = {"delta": -1} if sense == "probability" else {}
    meaning = _meaning(rng, target, fixed, pool, rng.randint(1, most), upper=upper, declared=True)
    parameters = [_parameter(rng, n, d) for n, d in meaning.domains.items() if n in pool]
    domain = rng.choice(["positive", "real"])
    setting = (
        f'sb.Setting.declare(sb.Parameter("{target}", "the {target}", domain="{domain}"), '
        f'sense="{sense}", side="{"upper" if upper else "lower"}", '
        f"parameters=[{', '.join(parameters)}])"
    )
    return _parse(rng, meaning, f", like={setting}", bare=True), meaning


def start(rng):
    return rng.choice([guarantee] * 3 + [declared] * 3 + [sample_size] * 2 + [tail])(rng)
