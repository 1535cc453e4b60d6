"""Ask a release about its whole catalogue and its manual, through its public names alone.

`python -m tests.release.record CLONE`, with the release on the path, writes the records.
They are never written again from later code. Where the release was wrong, `corrections.json` has
the right output under the same keys.
"""

import doctest
import importlib
import inspect
import json
import sys
from pathlib import Path

import numpy as np

import symbounds as sb

FOLDER = Path(__file__).parent
NOTATIONS = ("default", "mohri", "shalev-shwartz", "abu-mostafa", "daume")
VALUES = {
    "N": 5000, "H": 1000, "A": 1000, "d": 7, "D": 12, "k": 3, "growth": 10**12, "KL": 4.5,
    "rad": 0.02, "rad_abs": 0.02, "R": 2, "B": 1.5, "L": 3, "gamma": 0.4, "mu": 0.5, "beta": 2,
    "c": 0.3, "N0": 100, "variance": 0.04, "sample_variance": 0.04, "errors": 90,
    "train_loss": 0.05, "risk": 0.12, "epsilon": 0.21, "delta": 0.05,
}  # fmt: skip
#: Each other name, the parameter that it stands in for, and a value.
OTHER_NAMES = [
    ("confidence", "delta", 0.99), ("log_H", "H", 20), ("log_growth", "growth", 30),
    ("risk", "epsilon", 0.3), ("epsilon", "risk", 0.1), ("errors", "train_loss", 90),
    ("train_loss", "errors", 0.03),
]  # fmt: skip


def shown(ask):
    try:
        return str(ask())
    except sb.BoundError:
        return "refused"


def last_digits(value):
    return value % 10**60 if isinstance(value, int) else value


def solutions(bound, unknown, given):
    def solve(**changed):
        return bound.solve(unknown, **given | changed)

    yield "closed form", shown(lambda: bound.solve(unknown))
    yield "closed form in LaTeX", shown(lambda: bound.solve(unknown).latex())
    yield "simplified", shown(lambda: bound.solve(unknown).simplify())
    yield "relaxed", shown(lambda: bound.solve(unknown).relax())
    yield "rate", shown(lambda: bound.solve(unknown).big_o())
    yield "printed", shown(lambda: repr(solve()))
    yield "value", shown(lambda: last_digits(solve().value))
    yield "worked", shown(lambda: solve().worked())
    for name in list(given)[:1]:
        column = given[name] * np.array([1, 2, 3])
        yield "array", shown(lambda name=name, column=column: repr(solve(**{name: column})))


def answers(name):
    """What one entry prints, and its answer for each parameter under each of its names."""
    bound = sb.bounds[name]
    values = {str(symbol): VALUES[str(symbol)] for symbol in bound.parameters}
    found = {"repr": repr(bound), "markdown": bound._repr_markdown_()}
    found |= {"setting": repr(bound.setting), "bibtex": bound.source.bibtex()}
    found |= {"condition": str(bound.condition), "requires": str(bound.requires)}
    found |= {f"latex {notation}": bound.latex(notation) for notation in NOTATIONS}
    found |= {f"theorem {notation}": bound.theorem(notation) for notation in NOTATIONS[:2]}
    found["union"] = shown(lambda: bound.union(20).theorem())
    found["subs"] = shown(lambda: bound.subs(N="M/2").theorem())
    for unknown in values:
        given = {other: value for other, value in values.items() if other != unknown}
        found |= {f"{unknown}: {key}": text for key, text in solutions(bound, unknown, given)}
    for other, own, value in OTHER_NAMES:
        if own in values and other not in values:
            rest = {key: number for key, number in values.items() if key != own}
            for loss in ({}, {"train_loss": 0.05}):
                asked = rest | loss
                found[f"{other} {loss}"] = shown(lambda a=asked, o=other: repr(bound.solve(o, a)))
                asked = {key: number for key, number in asked.items() if key != "N"} | {
                    other: value
                }
                found[f"N from {other} {loss}"] = shown(lambda a=asked: repr(bound.solve("N", a)))
    return found


def examples(page):
    """A page's examples, without its prose."""
    found = doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8"))
    return [[example.source, example.want] for example in found]


def arguments(thing):
    """The name and kind of each argument, and whether it may be left out."""
    found = inspect.signature(thing).parameters.values()
    return [[a.name, a.kind.name, a.default is not a.empty or "VAR" in a.kind.name] for a in found]


def surface():
    """Each public name and member, with its arguments if it is a function."""
    for module in ("", ".symbols", ".functions", ".learning", ".testing"):
        module = importlib.import_module(f"symbounds{module}")
        for name in module.__all__:
            things = {name: getattr(module, name)}
            if inspect.isclass(things[name]) and module is not sb.functions:
                members = (m for m in vars(things[name]) if m[0] != "_" or m == "__init__")
                things |= {f"{name}.{member}": getattr(things[name], member) for member in members}
            for path, thing in things.items():
                is_function = inspect.isfunction(thing) or inspect.ismethod(thing)
                yield f"{module.__name__}:{path}", arguments(thing) if is_function else None


def write(name, record):
    text = json.dumps(record, indent=0, ensure_ascii=False)
    (FOLDER / name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    clone = Path(sys.argv[1])
    pages = [clone / "README.md", *sorted((clone / "docs").glob("*.md"))]
    write("catalogue.json", {name: answers(name) for name in sb.bounds})
    write("surface.json", dict(surface()))
    write("manual.json", {page.name: found for page in pages if (found := examples(page))})
