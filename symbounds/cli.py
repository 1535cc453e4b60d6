"""The command line: a thin layer over the library's calls."""

import argparse
import json
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import TextIOWrapper
from typing import Any, NoReturn

import symbounds as sb
from symbounds.errors import BoundError

#: Exit codes besides 0. A verdict that is not the hoped-for one is no refusal.
_NEGATIVE, _REFUSED, _INTERRUPTED = 1, 2, 130


@dataclass(frozen=True)
class _Output:
    """A result, and how to make its other forms if they are asked for."""

    result: object
    record: Callable[[], object]
    latex: Callable[[str], str] | None = None
    code: int = 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BoundError(f"{message}; see `{self.prog} --help`.")


def _bound(word: str, options: argparse.Namespace) -> "sb.Bound":
    like = getattr(options, "like", None)
    if word.strip().isidentifier() and like is None:
        if options.reading and "like" in options:
            raise BoundError("--reading is for a formula; a bound of the catalogue has its own.")
        return sb.bounds[word.strip()]
    return sb.Bound.parse(word, like=sb.bounds[like] if like else None, reading=options.reading)


def _values(words: Sequence[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for word in words:
        name, sign, value = (part.strip() for part in word.partition("="))
        if not (name and sign and value):
            raise BoundError(f"Write each value as name=value, with no spaces; got {word[:40]!r}.")
        if name in values:
            raise BoundError(f"{name} is given twice; give it once.")
        values[name] = sb.bounds.get(value, value)
    return values


def _is_value(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.strip().isidentifier()


def _described(bound: "sb.Bound") -> dict[str, Any]:
    from symbounds.notation.write.text import sentence, text

    return {
        "name": bound.name,
        "title": bound.title,
        "quantity": bound.setting.quantity.description,
        "sense": str(bound.setting.sense),
        "condition": text(bound.condition),
        "latex": bound.latex(),
        "parameters": [str(symbol) for symbol in bound.parameters],
        "assumptions": [sentence(assumption) for assumption in bound.setting.assumptions],
        "requires": [text(requirement) for requirement in bound.requires],
        "source": bound.source and str(bound.source),
    }


def _solved(bound: "sb.Bound", solution: "sb.Solution") -> dict[str, Any]:
    from symbounds.notation.write.text import text

    is_number = solution._answer is not None
    is_finite = is_number and (isinstance(solution.value, int) or math.isfinite(solution.value))
    return {
        "bound": bound.name,
        "unknown": solution._frame.unknown,
        "value": solution.value if is_finite else None,
        "at_least": solution.at_least,
        "vacuous": solution.vacuous if is_number else None,
        "text": repr(solution).splitlines()[0],
        "expr": None if solution.expr is None else text(solution.expr),
        "latex": solution.latex() if is_number or solution.expr is not None else None,
        "notes": list(solution.notes),
    }


def _list(_: argparse.Namespace) -> _Output:
    return _Output(sb.bounds, lambda: [_described(bound) for bound in sb.bounds.values()])


def _show(options: argparse.Namespace) -> _Output:
    bound = _bound(options.bound, options).subs(_values(options.words))
    return _Output(bound, lambda: _described(bound), bound.latex)


def _solve(options: argparse.Namespace) -> _Output:
    if _is_value(options.unknown):
        raise BoundError("Name the unknown before the values, as in `solve vc N d=10`.")
    bound = _bound(options.bound, options)
    solution = bound.solve(options.unknown, _values(options.words))
    return _Output(solution, lambda: _solved(bound, solution), solution.latex)


def _compare(options: argparse.Namespace) -> _Output:
    values = _values([word for word in options.words if _is_value(word)])
    names = [word.strip() for word in options.words if not _is_value(word)]
    # As in `solve`, the unknown may follow the bounds.
    is_unknown = bool(names) and names[-1].isidentifier() and names[-1] not in sb.bounds
    unknown = options.solve or (names.pop() if is_unknown else None)
    comparison = sb.compare(
        *(_bound(name, options) for name in names), solve=unknown, values=values
    )
    return _Output(comparison, comparison.records, comparison.latex)


def _prove(options: argparse.Namespace) -> _Output:
    verdict = sb.prove(options.claim, assuming=options.assuming + options.words)
    return _Output(verdict, verdict.record, code=0 if verdict.status == "proved" else _NEGATIVE)


def _check(options: argparse.Namespace) -> _Output:
    report = sb.check(
        _bound(options.bound, options),
        _values(options.words),
        trials=options.trials,
        seed=options.seed,
        n_jobs=options.jobs,
    )
    return _Output(report, report.record, code=0 if report.status == "consistent" else _NEGATIVE)


def _parser() -> _Parser:
    parser = _Parser(
        prog="symbounds",
        description="Solve, compare, prove and check learning-theory bounds.",
        epilog="example: symbounds solve vc N d=10 epsilon=0.05 delta=0.05",
    )
    parser.add_argument("--version", action="version", version=sb.__version__)
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(
        run: Callable[..., _Output], summary: str, *first: str, rest: str = "", latex: bool = False
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(run.__name__.strip("_"), help=summary, description=summary)
        sub.set_defaults(run=run, latex=False)
        for name in first:
            sub.add_argument(
                name, help="a name from the list, or a formula" if name == "bound" else ""
            )
        if rest:
            sub.add_argument("words", nargs="*", metavar=rest)
        if "bound" in first:
            sub.add_argument("--like", metavar="NAME", help="give a formula this bound's setting")
        if "bound" in first or run is _compare:
            readings = ("guarantee", "condition")
            sub.add_argument("--reading", choices=readings, help="which way a formula points")
        forms = sub.add_mutually_exclusive_group()
        forms.add_argument("--json", action="store_true", help="print JSON")
        if latex:
            forms.add_argument("--latex", action="store_true", help="print LaTeX")
            sub.add_argument("--notation", default="default", help="a book's symbols, for --latex")
        return sub

    values = "name=value"
    command(_list, "list the catalogue")
    command(_show, "show a bound with its fine print", "bound", rest=values, latex=True)
    command(_solve, "solve a bound for one unknown", "bound", "unknown", rest=values, latex=True)
    compare = command(_compare, "rank bounds on your numbers", rest=f"bound|{values}", latex=True)
    compare.add_argument(
        "--solve", metavar="UNKNOWN", help="what to compare (default: their quantity)"
    )
    prove = command(_prove, "prove or refute an inequality", "claim", rest="assumption")
    prove.add_argument("--assuming", action="extend", nargs="+", default=[], metavar="ASSUMPTION")
    check = command(_check, "try to refute a bound by Monte Carlo", "bound", rest=values)
    check.add_argument("--trials", type=int)
    check.add_argument("--seed", type=int)
    check.add_argument("--jobs", "--n-jobs", type=int, help="number of processes")
    return parser


def _as_flag(keyword: re.Match[str]) -> str:
    return "--" + keyword[0].replace("_", "-")


def _for_shell(shown: object) -> str:
    """With the keyword that a note or a refusal names written as its option."""
    return re.sub(r'reading="(\w+)"', r"--reading \1", str(shown))


def _run(words: Sequence[str]) -> int:
    # A formula may start with a minus sign, and is then no option.
    words = [f" {w}" if w[:1] == "-" and w[:2] != "--" and w != "-h" else w for w in words]
    # An option may be spelled as the Python keyword is, such as seed=0.
    words = [re.sub(r"^(trials|seed|solve|like|reading|n_jobs)=", _as_flag, word) for word in words]
    parser = _parser()
    options, late = parser.parse_known_args(words or ["--help"])
    if any(word.startswith("--") or "words" not in options for word in late):
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    options.words = getattr(options, "words", []) + late
    output: _Output = options.run(options)
    if options.json:
        sys.set_int_max_str_digits(0)
        print(json.dumps(output.record(), indent=2))
    else:
        typeset = output.latex if options.latex else None
        print(typeset(options.notation) if typeset else _for_shell(output.result))
    return output.code


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except BoundError as refusal:
        print("symbounds:", " ".join(_for_shell(refusal).splitlines()), file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
