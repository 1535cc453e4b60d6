"""Steps that ask something of the bound ``b``, and record the oracle's verdict."""

import math
import sys
from fractions import Fraction

import symbounds as sb
from tests.fuzz import oracle, trees
from tests.fuzz.formulas import variant
from tests.fuzz.meaning import FAILS, HOLDS, Meaning, keywords
from tests.fuzz.notation import Unreadable, read, write
from tests.fuzz.oracle import ORDINARY, REFUSED, RIGHT, UNSAFE, WRONG, Line


def _kept(script, point, but=None):
    """The values of the names that the bound has; others may have cancelled."""
    kept = {str(symbol) for symbol in script.scope["b"].parameters}
    return {name: value for name, value in point.items() if name in kept and name != but}


def _unknown(script, rng, point):
    return rng.choice(list(_kept(script, point)) or list(point))


def _spread(rng, meaning, point, names):
    """Three points that differ in one name, and the same as arguments with one list."""
    name = rng.choice(names)
    values = [point[name], *(meaning.domains[name].draw(rng) for _ in range(2))]
    points = [point | {name: value} for value in values]
    # In an array, a fraction of N rounds down where a larger N helps.
    if name == "N" and rng.random() < 0.3 and meaning.trends(name, rng) == {1}:
        values = [value + Fraction(1, 2) for value in values]
    return points, point | {name: values}


def _judge(line, value, solution, tight=True):
    if not isinstance(value, int) and (math.isinf(value) or 0 < abs(value) < 1e-300):
        return None  # Past the range of floats.
    tight = tight and abs(value) != sys.float_info.max  # It stands for any greater edge.
    warned = any("fail" in note or "not for every" in note for note in solution.notes)
    # A float means its shortest decimal, but a whole answer means itself.
    number = Fraction(value) if line.domain.whole else Fraction(str(value))
    return line.answer(number, bool(solution.at_least), tight=tight, warned=warned)


def solve(script, rng, meaning, point):
    name = _unknown(script, rng, point)
    line = Line(meaning, name, point)
    form = rng.choice([""] * 18 + [".simplify()", ".relax()"])
    call = f'b.solve("{name}", {keywords(_kept(script, point, name))}){form}'
    try:
        solution, value = script.ask(f"(s := {call}), s.value")
    except sb.BoundError as refusal:
        script.record(*((REFUSED, "") if form else line.refusal()), refusal)
        return
    if verdict := _judge(line, value, solution, tight=form != ".relax()"):
        script.record(*verdict)


def solve_array(script, rng, meaning, point):
    name = _unknown(script, rng, point)
    if not (others := list(_kept(script, point, name))):
        return
    points, given = _spread(rng, meaning, point, others)
    lines = [Line(meaning, name, each) for each in points]
    call = f'b.solve("{name}", {keywords(_kept(script, given, name))})'
    try:
        solution, values = script.ask(f"(s := {call}), s.value.tolist()")
    except sb.BoundError as refusal:
        plain = len({line.plain_edge() for line in lines}) == 1
        script.record(*(lines[0].refusal() if plain else (REFUSED, "")), refusal)
        return
    if any("some the greatest" in note for note in solution.notes):
        return  # The array does not say which side each answer is on.
    for index, (line, value) in enumerate(zip(lines, values, strict=True)):
        verdict = line.refusal() if math.isnan(value) else _judge(line, value, solution)
        if verdict:
            script.record(verdict[0], f"entry {index} of {values}: {verdict[1]}")


def holds(script, rng, meaning, point):
    array = rng.random() < 0.3 and bool(_kept(script, point))
    points, given = [point], point
    if array:
        points, given = _spread(rng, meaning, point, list(_kept(script, point)))
    try:
        answer = script.ask(f"b.holds({keywords(_kept(script, given))})")
    except sb.BoundError as refusal:
        script.record(REFUSED if meaning.loose else ORDINARY, "it applies here", refusal)
        return
    for each, value in zip(points, answer if array else [answer], strict=True):
        script.record(*oracle.judge_holds(meaning, each, value, array))


def closed_form(script, rng, meaning, point):
    """Solve with the names left open, and evaluate the printed threshold at the point."""
    name = _unknown(script, rng, point)
    form = rng.choice(["", ".simplify()", ".simplify()", ".relax()"])
    try:
        solution, text = script.ask(f'(s := b.solve("{name}"){form}), str(s.expr)')
    except sb.BoundError as refusal:
        script.record(REFUSED, "", refusal)
        return
    line, provided = Line(meaning, name, point), "Provided "
    try:
        value = trees.evaluate(read(text), point) if text != "None" else None
        if value is None or not 1e-100 < abs(value) < 1e100:
            return
        if line.domain.whole and abs(value) > 1e20:  # Past the digits that are kept below.
            return
        if not trees.exact(value):
            value = Fraction(trees.mp.nstr(value, 40))
        sign = 1 if solution.at_least else -1
        if line.domain.whole and repr(solution).split()[1] in "<>":  # The threshold is left out.
            value = sign * (trees.floor(sign * value + abs(value) / 10**30) + 1)
        elif line.domain.whole:
            value = -sign * trees.floor(-sign * value + abs(value) / 10**30)
        else:
            value += sign * abs(value) / 10**20
        for note in solution.notes:
            if note.startswith(provided):
                slack = read(note.removeprefix(provided).rstrip(".").replace(", and ", " and "))
                if trees.evaluate(slack, point | {name: value}) <= 0:
                    return
    except (Unreadable, trees.Undefined, trees.Unsure):
        return
    # The threshold is that of the formula alone, and may lie where the bound does not apply.
    if value in line.domain and line.state(value) in (HOLDS, FAILS):
        tight, warned = form != ".relax()", any("may fail again" in n for n in solution.notes)
        verdict, detail = line.answer(value, solution.at_least, tight=tight, warned=warned)
        script.record(verdict, f"{text} at {keywords(_kept(script, point, name))}: {detail}")


def derive(script, rng, meaning, point):
    """Claim that the formula is at most, or at least, a variant of itself."""
    left, right = meaning.formula, variant(rng, meaning.formula)
    domains = {name: d for name, d in meaning.domains.items() if name in trees.names(left)}
    if not domains or len(write(left)) > 70:
        return
    claim = Meaning(left, right, "", rng.random() < 0.6, domains)
    sign = "<=" if claim.upper else ">="
    assuming = [clause for name, d in domains.items() for clause in d.clauses(name)]
    assuming += [f"{name} >= 1" for name, d in domains.items() if d.whole]
    try:
        if rng.random() < 0.4:
            start = f'sb.Derivation("{write(left)}", assuming={assuming})'
            script.ask(f'{start}.step("{sign}", "{write(right)}")')
            status = "proved"
        else:
            verdict = script.ask(f'sb.prove("{write(left)} {sign} {write(right)}", {assuming})')
            status = verdict.status
    except sb.BoundError as refusal:
        script.record(REFUSED, "", refusal)
        return
    if status == "proved":
        found = oracle.counterexample(claim, rng)
        script.record(*((UNSAFE, f"proved, but false at {keywords(found)}") if found else (RIGHT,)))
    elif status == "refuted":
        found = point | {str(k): Fraction(str(v)) for k, v in verdict.counterexample.items()}
        inside = all(
            found[name] in d and (found[name].denominator == 1 or not d.whole)
            for name, d in domains.items()
        )
        refutes = inside and claim.state(found) != HOLDS
        script.record(*((RIGHT,) if refutes else (WRONG, "that point is no counterexample")))
    else:
        script.record(REFUSED, "unknown")


QUESTIONS = {solve: 56, solve_array: 12, holds: 24, closed_form: 6, derive: 2}
